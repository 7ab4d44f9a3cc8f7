package dev.barge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.cli.console.Console;
import dev.barge.store.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogOptionTest {
  @TempDir Path directory;

  @BeforeEach
  void makeTrees() throws IOException {
    Files.createDirectory(directory.resolve("out"));
    Files.writeString(Files.createDirectory(directory.resolve("in")).resolve("a"), "bytes");
  }

  /** An at sign stands for the test's directory. Returns all output. */
  private String run(int exitCode, String command) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Secrets secrets = new Secrets();
    Map<String, String> environment =
        Map.of("HOME", directory.toString(), "HADOOP_CONF_DIR", directory.toString());
    int exit =
        new Cli(new Console(output, output, false, secrets), environment, secrets)
            .run(command.replace("@", directory + "/").split(" "));
    assertThat(exit).as(output.toString(UTF_8)).isEqualTo(exitCode);
    return output.toString(UTF_8);
  }

  @ParameterizedTest
  @CsvSource({
    "0, cp --log-file @log @in @out",
    "0, mirror --dry-run --log-file @log @in @out",
    "0, mv --log-file @log @in @out",
    "1, verify --log-file @log @in @out",
    "0, ls --log-file @log @in",
    "0, jobs --log-file @log",
    "0, doctor --log-file @log @in",
    "0, distcp -update --log-file @log @in @out",
    "0, distcp -update --barge=--log-file=@log @in @out",
    "255, distcp -delete --log-file @log @in @out"
  })
  void aCommandLogsItsStartAndEndInAPrivateFile(int exitCode, String command) throws IOException {
    run(exitCode, command);

    Path log = directory.resolve("log");
    assertThat(log)
        .content()
        .containsOnlyOnce("dev.barge.cli: barge ")
        .endsWith("Exit code " + exitCode + ".\n");
    assertThat(Files.getPosixFilePermissions(log))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void anEarlierLogIsAppendedToAndMadePrivate() throws IOException {
    Path log = directory.resolve("log");
    run(0, "ls --log-file @log @in");
    String earlier = Files.readString(log);
    Files.setPosixFilePermissions(log, PosixFilePermissions.fromString("rw-r--r--"));

    run(2, "ls --log-file @log -Dfs.s3a.secret.key=hunter22 @hunter22");

    assertThat(log)
        .content()
        .startsWith(earlier)
        .containsPattern("ERROR .*/\\*\\*\\*: no such")
        .doesNotContain("hunter22");
    assertThat(Files.getPosixFilePermissions(log))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @ParameterizedTest
  @CsvSource({
    "--log-file @absent/log, no such file",
    "--log-file @in, cannot be the log",
    "--log-file @new/, must be a file",
    "--log-file -, must be a file",
    "--log-file @in/a, holds something else",
    "--log-file s3://bucket/log, takes a local path",
    "--log-file @log --log-level loud, must be error",
    "--log-level debug, needs --log-file"
  })
  void aBadLogIsRefusedBeforeAnyWork(String options, String reason) {
    assertThat(run(2, "cp " + options + " @in @out")).contains(reason);

    assertThat(directory.toFile().list()).containsOnly("in", "out");
    assertThat(directory.resolve("out")).isEmptyDirectory();
    assertThat(directory.resolve("in/a")).hasContent("bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cp", "mv", "mirror", "distcp -update"})
  void aLogInTheSourceIsNeitherCopiedNorMoved(String command) {
    run(0, command + " --log-file @in/log @in @out");

    assertThat(directory.resolve("in/log")).content().endsWith("Exit code 0.\n");
    assertThat(directory.resolve("out").toFile().list()).containsOnly("a");
  }

  @Test
  void aLogInTheTargetIsNeitherDeletedNorExtraEvenBehindALink() throws IOException {
    Files.createSymbolicLink(directory.resolve("link"), directory.resolve("out/log"));

    run(0, "mirror --max-delete unlimited --log-file @link @in @out");
    run(0, "verify --log-file @link @in @out");

    assertThat(directory.resolve("out").toFile().list()).containsOnly("a", "log");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--log-file", "--report"})
  void aLogOrReportIsRefusedWhereASourceFileGoes(String option) throws IOException {
    Path source = Files.writeString(directory.resolve("in/b.csv"), "the only copy");

    assertThat(run(2, "mv " + option + " @out/b.csv @in @out")).contains("part of the source goes");

    assertThat(source).hasContent("the only copy");
    assertThat(directory.resolve("out")).isEmptyDirectory();
  }

  @Test
  void aDeviceCanTakeTheLog() {
    assertThat(run(0, "cp --log-file /dev/null @in @out")).contains("Copied 1 file");
  }

  @Test
  void explainPassesTheOptionOnAndWritesNoLog() {
    assertThat(run(0, "distcp --explain --log-file @log @in @out")).contains("--log-file=");
    assertThat(directory.resolve("log")).doesNotExist();
  }

  @Test
  void recordedPartsInTheSourceAreNotCopied() throws IOException {
    run(0, "cp --record-parts --state-dir @in/state @in @first");
    run(0, "cp --state-dir @in/state @in @out");

    try (Stream<Path> copied = Files.walk(directory.resolve("out"))) {
      assertThat(copied.filter(Files::isRegularFile)).containsExactly(directory.resolve("out/a"));
    }
  }
}
