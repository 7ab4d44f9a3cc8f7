package dev.barge.acceptance.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where the launcher keeps class data. A script stands in for Java, and prints what it is given.
 */
class LauncherTest {
  private static final String JAVA =
      """
      #!/bin/bash
      for word; do
        case $word in -XX:SharedArchiveFile=*) archive=${word#*=} ;; esac
      done
      case $* in
        *-Xshare:dump*) [ -z "$INTERRUPT" ] || { kill -INT "$INTERRUPT"; exit 130; } ;;
        *cli.Main*) umask >"$DUMPS.umask"; echo "$*" >"$DUMPS.options" ;;
      esac
      case $* in
        *-Xshare:dump*) echo >>"$DUMPS"; echo half >"$archive"; [ -z "$FULL" ] && echo whole >"$archive" ;;
        *cli.Main*) [ -z "$archive" ] || { echo "$archive"; echo "$(<"$archive")"; } ;;
      esac
      """;

  @TempDir Path scratch;
  private Barge user;
  private Path dumps;

  @BeforeEach
  void install() throws IOException {
    Files.createDirectories(scratch.resolve("opt/bin"));
    Files.createDirectories(scratch.resolve("opt/lib"));
    for (String name :
        List.of("bin/barge", "lib/class-data.bash", "lib/version", "lib/barge-cli.jar")) {
      Files.copy(Barge.HOME.resolve(name), scratch.resolve("opt").resolve(name));
    }
    Path java = Files.createDirectories(scratch.resolve("jdk/bin")).resolve("java");
    assertThat(Files.writeString(java, JAVA).toFile().setExecutable(true)).isTrue();
    dumps = Files.createFile(scratch.resolve("dumps"));
    user =
        new Barge(scratch)
            .with("JAVA_HOME", scratch + "/jdk")
            .with("TMPDIR", Files.createDirectory(scratch.resolve("tmp")).toString())
            .with("DUMPS", dumps.toString());
  }

  private Barge.Started start() {
    return user.start(List.of("/bin/bash", "opt/bin/barge"), List.of());
  }

  /** The class data that Java gets, or nothing. */
  private String launch() {
    Run run = start().await().exits(0);
    assertThat(run.err()).isEmpty();
    return run.out().replace("\nwhole\n", "").replace(scratch + "/", "");
  }

  @Test
  void itIsMadeOnceInAPrivateDirectoryAndThenNoProgramIsNeeded() throws IOException {
    String made = launch();
    user.with("PATH", scratch + "/none");

    assertThat(launch()).isEqualTo(made).startsWith(".cache/barge/").endsWith(".jsa");
    assertThat(dumps).hasSize(1);
    assertThat(Files.getPosixFilePermissions(scratch.resolve(".cache/barge")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"opt/lib/barge-cli.jar", "opt/lib", "jdk/bin/java"})
  void anUpgradeInPlaceMakesItAgainEvenIfItsFilesAreOlder(String upgraded) throws IOException {
    launch();
    Files.setLastModifiedTime(scratch.resolve(upgraded), FileTime.fromMillis(1000));
    launch();
    launch();

    assertThat(dumps).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/absent", "/dumps"})
  void withNoUsableHomeItGoesAmongTheTemporaryFiles(String home) {
    user.with("HOME", home.isEmpty() ? "" : scratch + home);

    assertThat(List.of(launch(), launch())).allMatch(path -> path.startsWith("tmp/barge-cache-"));
    assertThat(dumps).hasSize(1);
    assertThat(scratch.resolve("absent")).doesNotExist();
  }

  @Test
  void aLinkInPlaceOfTheTemporaryDirectoryIsNotFollowed() throws IOException {
    Path elsewhere = Files.createDirectory(scratch.resolve("elsewhere"));
    Files.createSymbolicLink(
        scratch.resolve("tmp/barge-cache-" + Files.getAttribute(dumps, "unix:uid")), elsewhere);
    user.with("HOME", "");

    assertThat(launch()).isEmpty();
    assertThat(elsewhere).isEmptyDirectory();
  }

  @Test
  void aCacheDirectoryInTheInstallationComesFirst() throws IOException {
    Files.createDirectory(scratch.resolve("opt/cache"));

    assertThat(launch()).contains("opt/cache/");
    assertThat(scratch.resolve(".cache")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({"2, false, gc.options", "8, true, gc.options", "64, true, UseG1GC"})
  void theCompilerAndTheCollectorSuitTheCores(int cores, boolean optimises, String collector)
      throws IOException {
    for (String name : List.of("cpu.max", "cpu/cpu.cfs_quota_us")) {
      Path quota = Path.of("/sys/fs/cgroup", name);
      assumeTrue(!Files.exists(quota) || !Character.isDigit(Files.readString(quota).charAt(0)));
    }
    Path nproc = Files.writeString(scratch.resolve("jdk/bin/nproc"), "#!/bin/sh\necho " + cores);
    assertThat(nproc.toFile().setExecutable(true)).isTrue();
    user.with("PATH", nproc.getParent() + ":" + System.getenv("PATH"));

    launch();

    String options = Files.readString(scratch.resolve("dumps.options"));
    assertThat(options.contains("TieredStopAtLevel=4")).isEqualTo(optimises);
    assertThat(options).contains(collector);
  }

  @Test
  void aFailureLeavesNoHalfAndIsNotRepeated() {
    user.with("FULL", "yes");

    assertThat(launch() + launch()).isEmpty();
    assertThat(dumps).hasSize(1);
  }

  @Test
  void anInterruptedFirstStartRunsNothingAndIsNoFailure() {
    // A build in the background passes on an ignored SIGINT.
    List<String> command =
        List.of(
            "env", "--default-signal=INT", "bash", "-c", "INTERRUPT=$$ exec bash opt/bin/barge");

    user.start(command, List.of()).await().exits(130);

    assertThat(launch()).endsWith(".jsa");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "yes"})
  void whateverTheUmaskNobodyElseCanReplaceSharedData(String full) throws IOException {
    Path cache = Files.createDirectory(scratch.resolve("opt/cache"));
    user.with("FULL", full);

    user.start(List.of("bash", "-c", "umask 0; exec bash opt/bin/barge"), List.of())
        .await()
        .exits(0);

    assertThat(scratch.resolve("dumps.umask")).as("what copies get").hasContent("0000");
    try (Stream<Path> tree = Files.walk(cache)) {
      for (Path made : tree.skip(1).toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(made)))
            .as(made.toString())
            .matches("...r-.r-.");
      }
    }
  }

  @Test
  void firstStartsAtOnceNeverSeeHalf() throws IOException {
    List<Barge.Started> all = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      all.add(start());
    }
    all.forEach(started -> assertThat(started.await().exits(0).out()).doesNotContain("half"));
    long made = Files.size(dumps);

    assertThat(launch()).endsWith(".jsa");
    assertThat(dumps).hasSize(made);
  }
}
