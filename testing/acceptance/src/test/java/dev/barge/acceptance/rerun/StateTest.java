package dev.barge.acceptance.rerun;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.StateFiles;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The state directory and its ledgers: where they are, who may use them, and what damage costs. */
@Tag("slow")
class StateTest extends FakeS3Fixture {
  private static final int FILES = 300;

  private Path state;

  @BeforeEach
  void fillSource() throws IOException {
    state = scratch.resolve(".local/state/barge");
    for (int i = 0; i < FILES; i++) {
      write("src/a-name-that-fills-pages-" + i, "content " + i);
    }
  }

  private Run copy(String... options) {
    return cp(
        Stream.concat(Stream.of(options), Stream.of(local("src"), "s3://data/t"))
            .toArray(String[]::new));
  }

  private List<Path> stateFiles() throws IOException {
    try (Stream<Path> all = Files.walk(state)) {
      return all.toList();
    }
  }

  private Path ledger() throws IOException {
    return StateFiles.index(state);
  }

  private List<String> sql(String... statements) throws IOException, SQLException {
    return StateFiles.sql(ledger(), statements);
  }

  private void assertRerunNeedsOnlyListings() {
    s3.requests().clear();
    assertThat(copy().exits(0).count("skipped")).isEqualTo(FILES);
    assertThat(s3.requests().of(HEAD_OBJECT, PUT_OBJECT))
        .noneMatch(request -> request.key().startsWith("t/"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"noise", "cut short", "middle pages"})
  void aDamagedLedgerIsSetAsideAndCostsOnlyTime(String damage) throws IOException {
    copy().exits(0);
    Path ledger = ledger();
    damage(ledger, damage);
    write("src/a-name-that-fills-pages-7", "CONTENT 7");

    Run run = copy().exits(0);

    assertThat(run.err()).contains("damaged", ledger + ".damaged");
    assertThat(Path.of(ledger + ".damaged")).exists();
    assertThat(run.count("copied")).isEqualTo(1);
    assertThat(s3.text(BUCKET, "t/a-name-that-fills-pages-7")).isEqualTo("CONTENT 7");
    assertRerunNeedsOnlyListings();
  }

  private static void damage(Path file, String damage) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    switch (damage) {
      case "noise" -> bytes = Site.noise(bytes.length);
      case "cut short" -> bytes = Arrays.copyOf(bytes, bytes.length / 2);
      default -> Arrays.fill(bytes, bytes.length - 3 * 4096, bytes.length, (byte) 7);
    }
    Files.write(file, bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"noise", "cut short", "middle pages"})
  void aDamagedJournalStopsEveryRunUntilItIsMovedAway(String damage) throws IOException {
    copy().exits(0);
    Path journal = StateFiles.journal(state);
    damage(journal, damage);
    write("src/a-name-that-fills-pages-7", "CONTENT 7");

    for (Run run : List.of(copy("--dry-run"), copy(), copy())) {
      assertThat(run.exits(2).err()).contains(journal.toString(), "cannot be used", "move it away");
    }
    assertThat(s3.text(BUCKET, "t/a-name-that-fills-pages-7")).isEqualTo("content 7");

    Files.move(journal, scratch.resolve("aside"));
    assertThat(copy("--only-failed").exits(2).err()).contains("no earlier run");
    Run run = copy().exits(0);

    assertThat(run.count("skipped")).isEqualTo(FILES - 1);
    assertThat(s3.text(BUCKET, "t/a-name-that-fills-pages-7")).isEqualTo("CONTENT 7");
    assertRerunNeedsOnlyListings();
  }

  @Test
  void workFilesAreSweptThoughTheJournalIsMovedAway() throws Exception {
    s3.putSynthetic(BUCKET, "from/large", LARGE, 1);
    s3.faults().on(GET_OBJECT).inject(Fault.silence());
    Files.createDirectory(scratch.resolve("to"));
    barge.start("cp", "s3://data/from", "to").killWhen(() -> !names("to").isEmpty());
    s3.faults().clear();
    s3.delete(BUCKET, "from/large");
    s3.put(BUCKET, "from/small", "small");
    Files.move(StateFiles.journal(state), scratch.resolve("aside"));

    cp("s3://data/from", local("to")).exits(0);

    assertThat(names("to")).containsExactly("small");
  }

  @Test
  void aFailureThatTheJournalCannotRecordIsNotForgotten() throws Exception {
    copy("--include=*-1").exits(0);
    Path journal = StateFiles.journal(state);
    StateFiles.refuseWrites(journal, "failures");
    s3.faults().on(PUT_OBJECT).key("t/a-name-that-fills-pages-7").inject(Fault.accessDenied());

    assertThat(copy().exits(1).err()).contains(journal.toString(), "cannot be used");

    s3.faults().clear();
    StateFiles.acceptWrites(journal);
    assertThat(copy("--only-failed").exits(2).err()).contains("before it had tried every file");
    copy().exits(0);
    assertThat(s3.keys(BUCKET)).hasSize(FILES);
  }

  @ParameterizedTest
  @CsvSource({"ledger, 3", "journal, 2"})
  void aNewerFileIsRefusedByNameAndLeftAsItIs(String kind, int version) throws Exception {
    copy().exits(0);
    Path file = kind.equals("ledger") ? ledger() : StateFiles.journal(state);
    StateFiles.sql(file, "PRAGMA user_version = " + version);
    byte[] before = Files.readAllBytes(file);

    assertThat(copy().exits(2).err())
        .contains(file.toString(), kind + " of version " + version, "newer Barge");
    assertSameBytes(Files.readAllBytes(file), before);
  }

  /**
   * The name and the tables are spelled out, so that a release that cannot use users' ledgers fails
   * here.
   */
  @Test
  void aLedgerOfVersionOneIsFoundAndTrusted() throws Exception {
    s3.put(BUCKET, "from/f", "AAAA");
    s3.put(BUCKET, "to/f", "BBBB");
    String bucket = "s3://127.0.0.1:" + s3.port() + "/data/";
    byte[] digest =
        java.security.MessageDigest.getInstance("SHA-256")
            .digest((bucket + "from\0" + bucket + "to\0").getBytes(ISO_8859_1));
    Files.createFile(
        Files.createDirectories(state.resolve("ledgers"))
            .resolve(java.util.HexFormat.of().formatHex(digest, 0, 16) + ".db"));
    sql(
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
        "CREATE TABLE files (name TEXT PRIMARY KEY, source TEXT, target TEXT, checksum TEXT) WITHOUT ROWID",
        "CREATE TABLE failures (name TEXT PRIMARY KEY, earlier INTEGER) WITHOUT ROWID",
        "CREATE TABLE uploads (path TEXT PRIMARY KEY, size INTEGER, source TEXT, token TEXT) WITHOUT ROWID",
        "CREATE TABLE parts (path TEXT, number INTEGER, length INTEGER, crc32c TEXT, checksum TEXT, token TEXT, verification TEXT, PRIMARY KEY (path, number)) WITHOUT ROWID",
        "CREATE TABLE worked_in (directory TEXT PRIMARY KEY, recursive INTEGER) WITHOUT ROWID",
        "INSERT INTO files VALUES ('f', '098890dde069e9abad63f19a0d9e1f32', 'f50881ced34c7d9e6bce100bf33dec60', 'crc32c:00000001')",
        "PRAGMA user_version = 1");

    Run run = cp("s3://data/from", "s3://data/to").exits(0);

    assertThat(run.count("skipped")).isEqualTo(1);
    assertThat(run.err()).doesNotContain("ledger");
  }

  @Test
  void aSecondRunOnThePairIsRefusedWhileTheFirstLives() {
    List<Run> others = new CopyOnWriteArrayList<>();
    s3.faults()
        .on(PUT_OBJECT)
        .key("t/a-name-that-fills-pages-0")
        .times(1)
        .inject(
            Fault.before(
                request -> {
                  others.add(cp(local("src") + "/", "s3a://data/t/"));
                  others.add(barge.launch("mirror", "src", "s3://data/t"));
                  others.add(cp(local("src"), "s3://data/elsewhere"));
                }));

    assertThat(copy().exits(0).count("copied")).isEqualTo(FILES);

    assertThat(others).extracting(Run::exit).containsExactly(2, 2, 0);
    assertThat(others.subList(0, 2)).allMatch(run -> run.err().contains("another run"));
    assertRerunNeedsOnlyListings();
  }

  @Test
  void aHomeThatCannotBeWrittenDoesNotStopACopy() throws IOException {
    // A file in its place stops even the superuser.
    barge
        .with("HOME", write("home", ""))
        .with("BARGE_OPTS", "-Djava.io.tmpdir=" + Files.createDirectory(scratch.resolve("tmp")));

    Run first = barge.launch("cp", "src", "s3://data/t").exits(0);
    s3.requests().clear();
    barge.launch("cp", "src", "s3://data/t").exits(0);

    assertThat(first.err().lines()).first().asString().startsWith("Copying");
    assertThat(first.err()).contains("cannot be written", "--state-dir");
    assertThat(s3.requests().of(HEAD_OBJECT, PUT_OBJECT))
        .noneMatch(request -> request.key().startsWith("t/"));

    barge.with("BARGE_OPTS", "-Djava.io.tmpdir=" + local("home"));
    assertThat(barge.launch("cp", "src", "s3://data/u").exits(0).err())
        .contains("nothing to resume from");
    assertThat(s3.keys(BUCKET)).hasSize(2 * FILES);
  }

  @Test
  void aNamedStateDirectoryMustWork() throws IOException {
    assertThat(copy("--state-dir", write("file", "")).exits(2).err()).contains("state directory");
    assertThat(s3.keys(BUCKET)).isEmpty();
  }

  @Test
  void theOptionBeatsTheVariableWhichBeatsTheStateHome() {
    barge.with("XDG_STATE_HOME", local("xdg"));
    copy().exits(0);
    barge.with("BARGE_STATE_DIR", local("variable?#"));
    copy().exits(0);
    copy("--state-dir", local("option")).exits(0);

    for (String place : List.of("xdg/barge", "variable?#", "option")) {
      assertThat(scratch.resolve(place + "/ledgers")).isDirectoryContaining("glob:**.db");
    }
    assertThat(state).doesNotExist();
  }

  @Test
  void stateIsPrivateAndHoldsNoSecret() throws IOException {
    s3.faults().on(PUT_OBJECT).times(1).inject(Fault.error(403, "AccessDenied"));
    cp(local("src"), "s3://" + FakeS3.KEY.id() + ":" + FakeS3.KEY.secret() + "@data/t").exits(1);

    assertThat(stateFiles()).contains(ledger(), StateFiles.journal(state));
    for (Path file : stateFiles()) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .as("%s", file)
          .endsWith("------");
      assertThat(Files.isDirectory(file) ? "" : Files.readString(file, ISO_8859_1))
          .doesNotContain(FakeS3.KEY.secret());
    }
  }

  @Test
  void stateInsideTheSourceIsNotCopied() {
    for (int run = 0; run < 2; run++) {
      copy("--state-dir", local("src"), "--report", local("src/report.csv")).exits(0);
    }
    assertThat(s3.keys(BUCKET)).hasSize(FILES);
  }

  @Test
  void aDryRunLeavesNoState() {
    assertThat(copy("--dry-run").exits(0).count("copied")).isEqualTo(FILES);
    assertThat(state).doesNotExist();
    assertThat(copy().exits(0).count("copied")).isEqualTo(FILES);
  }

  @Test
  void rowsGoWhenNeitherSideHasTheFile() throws Exception {
    copy().exits(0);
    for (int i : List.of(0, 5, 99)) {
      Files.delete(scratch.resolve("src/a-name-that-fills-pages-" + i));
    }
    s3.delete(BUCKET, "t/a-name-that-fills-pages-0");
    s3.delete(BUCKET, "t/a-name-that-fills-pages-99");

    copy("--include", "*-1").exits(0);
    assertThat(sql("SELECT name FROM files")).hasSize(FILES);
    copy().exits(0);
    assertThat(sql("SELECT name FROM files"))
        .hasSize(FILES - 2)
        .contains("a-name-that-fills-pages-5");
  }
}
