package dev.barge.acceptance.rerun;

import static dev.barge.acceptance.support.StateFiles.sql;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.StateFiles;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Facts;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.IndexRow.Status;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import dev.barge.core.text.Digest;
import dev.barge.store.Checksum;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** State directories that commit bcb7cd6 wrote. The note beside them says how. */
class LedgerMigrationTest extends FakeS3Fixture {
  private static final Path STORED = Path.of("src/test/resources/version-1");
  private static final int PAGE_BYTES = 4096;
  private static final int PART_BYTES = 16 << 20;

  private final List<String> notices = new ArrayList<>();
  private Path state;
  private String name;
  private String source;
  private String target;

  @BeforeEach
  void fillBucket() throws IOException {
    state = scratch.resolve(".local/state/barge");
    for (String line : Files.readAllLines(STORED.resolve("bucket.jsonl"))) {
      JsonNode object = new ObjectMapper().readTree(line);
      Map<String, String> headers = new HashMap<>();
      object
          .get("headers")
          .properties()
          .forEach(h -> headers.put(h.getKey(), h.getValue().asText()));
      byte[] bytes = object.get("bytes").asText().getBytes(ISO_8859_1);
      s3.put(BUCKET, object.get("key").asText(), bytes, headers);
    }
  }

  private String bucket() {
    return "s3://127.0.0.1:" + s3.port() + "/data";
  }

  private void restore(String pair) throws IOException {
    restore(pair, "s3://data/to/" + pair, bucket() + "/to/" + pair);
  }

  /** The files are named for the server's port, so they get the names for this one. */
  private void restore(String pair, String uri, String identity) throws IOException {
    source = "s3://data/from/" + pair;
    target = uri;
    name = Digest.of(List.of(bucket() + "/from/" + pair, identity, ""));
    try (Stream<Path> files = Files.walk(STORED.resolve(pair))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String directory = file.getParent().getFileName().toString();
        String digest = directory.equals("targets") ? Digest.of(List.of(bucket())) : name;
        Files.copy(
            file,
            Files.createDirectories(state.resolve(directory))
                .resolve(file.getFileName().toString().replaceFirst("^[0-9a-f]{32}", digest)));
      }
    }
  }

  private Path index() throws IOException {
    return StateFiles.index(state);
  }

  private Run run(String command, String... options) {
    List<String> words = new ArrayList<>(List.of(command, "--json", source, target));
    words.addAll(List.of(options));
    s3.requests().clear();
    return barge.run(words.toArray(String[]::new));
  }

  private Ledger open(boolean readOnly) throws IOException {
    return Ledger.open(state, name, readOnly, notices::add, e -> notices.add(e.getMessage()));
  }

  private static void assertCounts(Run run, long copied, long skipped) {
    assertThat(List.of(run.exits(0).count("copied"), run.count("skipped")))
        .as("copied and skipped, after:%n%s", run.err())
        .containsExactly(copied, skipped);
  }

  @ParameterizedTest
  @CsvSource({
    "plain, --contents, 2",
    "preserved, --preserve, 1",
    "recompressed, --codec=gzip, 1",
    "merged, --compact=1M, 2"
  })
  void aRerunReadsAndSendsNoFile(String pair, String option, int files) throws Exception {
    restore(pair);

    // The first run looks once at each object's metadata, of which that commit kept no note.
    assertCounts(run("cp", option, "--report=" + local("report.csv")), 0, files);
    assertNoFileMet(pair, GET_OBJECT, PUT_OBJECT, COPY_OBJECT);
    assertThat(Files.readAllLines(scratch.resolve("report.csv")))
        .filteredOn(line -> line.contains(",ledger,"))
        .hasSize(files);
    assertCounts(run("cp", option), 0, files);
    assertNoFileMet(pair, GET_OBJECT, PUT_OBJECT, COPY_OBJECT);
    // Between buckets, --preserve looks at every object in every run.
    if (!option.equals("--preserve")) {
      assertNoFileMet(pair, HEAD_OBJECT);
    }

    assertThat(sql(index(), "PRAGMA user_version")).containsExactly("2");
    assertThat(run("verify", option.replace("--preserve", "--read")).exits(0).count("matched"))
        .isEqualTo(files);
  }

  private void assertNoFileMet(String pair, Operation... operations) {
    assertThat(s3.requests().of(operations))
        .extracting(request -> request.key())
        .noneMatch(key -> key.matches("(from|to)/" + pair + "/[^.].*"));
  }

  @Test
  void rowsOfEveryKindAreReadWhole() throws Exception {
    restore("plain");
    for (String pair : List.of("preserved", "recompressed", "merged", "moved")) {
      Path other = Files.copy(StateFiles.index(STORED.resolve(pair)), scratch.resolve(pair));
      sql(
          index(),
          "ATTACH '" + other + "' AS other",
          "REPLACE INTO files SELECT '" + pair + "', source, target, checksum FROM other.files");
    }
    // Later builds of version 1 added a status, and a note on the attributes of every copy.
    sql(
        index(),
        "INSERT INTO files VALUES ('current', 's 1', 't', 'crc32c:00000001 kept ccarried')",
        "INSERT INTO files VALUES ('doubtful', 'from gzip s 1', 't', '  d')");

    try (Ledger ledger = open(false)) {
      String plain = "212e6b87ffd3f9744bb2c848526bff9d";
      String preserved = "60b725f10c9c85c70d97880dfe8191b3";
      Map.of(
              "d/b c",
              new IndexRow(
                  plain, "", plain, Checksum.parse("md5:" + plain), "", Status.UNTRACKED, ""),
              "preserved",
              new IndexRow(
                  preserved,
                  "",
                  preserved,
                  Checksum.parse("md5:" + preserved),
                  "01ffmygtyl7c.00008b6fa01313ce51af",
                  Status.UNTRACKED,
                  ""),
              "recompressed",
              new IndexRow(
                  "90f5bbb904e7637002a3505462fdff65",
                  "from none",
                  "6ec283d6e4c77c761930a23ef819da61",
                  Checksum.parse("crc32c:eae8c53f"),
                  "",
                  Status.UNTRACKED,
                  ""),
              "merged",
              IndexRow.merged(
                  "3a09c9796997aeacb737dc763260a031", Checksum.parse("crc32c:d7fce008")),
              "moved",
              new IndexRow(
                  "526a9fc62f463ec1b9c409f8a2753175",
                  "from none",
                  "0cf95c1e5ebd46731e5ad66ba5b34344",
                  Checksum.parse("crc32c:49b10d44"),
                  "",
                  Status.MOVED,
                  ""),
              "current",
              new IndexRow(
                  "s 1",
                  "",
                  "t",
                  Checksum.parse("crc32c:00000001"),
                  "kept",
                  Status.CURRENT,
                  "carried"),
              "doubtful",
              IndexRow.doubtful("s 1", "from gzip", "t"))
          .forEach((file, row) -> assertThat(ledger.index().at(file)).as(file).isEqualTo(row));
    }
  }

  @Test
  void theOnlyCopyOfAMovedFileIsNotReplaced() throws IOException {
    restore("moved");
    byte[] only = s3.bytes(BUCKET, "to/moved/a.gz");
    s3.put(BUCKET, "from/moved/a", "another file");

    assertThat(run("mv", "--codec=gzip").exits(1).err()).contains("only copy");

    assertSameBytes(s3.bytes(BUCKET, "to/moved/a.gz"), only);
  }

  @Test
  void failuresAreTriedAgainAlone() throws IOException {
    restore("failed");
    s3.put(BUCKET, "from/failed/new", "new");

    assertCounts(run("cp", "--only-failed"), 1, 0);

    assertThat(s3.text(BUCKET, "to/failed/bad")).isEqualTo("failed/bad\n");
    assertThat(s3.exists(BUCKET, "to/failed/new")).isFalse();
  }

  @Test
  void aManifestIsReadAndSpared() throws IOException {
    restore("plain");

    assertThat(run("mirror").exits(0).count("deleted")).isZero();

    String[] verify = {"verify", "--json", "--manifest=" + target + "/manifest", target};
    assertThat(barge.run(verify).exits(0).count("matched")).isEqualTo(2);
    s3.put(BUCKET, "to/plain/a", "PLAIN/A\n");
    barge.run(verify).exits(1);
  }

  @Test
  void aCopyThatWasFoundToDifferIsReplaced() throws IOException {
    restore("differing");
    s3.rot(BUCKET, "to/differing/b");

    assertCounts(run("cp"), 1, 1);

    assertThat(s3.text(BUCKET, "to/differing/b")).isEqualTo("differing/b\n");
  }

  @Test
  void aFileIsNotBackedUpTwice() throws IOException {
    restore("backup");

    assertCounts(run("cp", "--backup-dir=s3://data/to/backups"), 1, 0);

    assertThat(s3.requests().of(COPY_OBJECT, PUT_OBJECT))
        .noneMatch(request -> request.key().startsWith("to/backups/bad"));
    assertThat(s3.text(BUCKET, "to/backups/bad")).isEqualTo("earlier\n");
  }

  /** Gives the killed job this test's paths and the fake's random ETag. Returns its work file. */
  private Path restoreKilled() throws Exception {
    restore("killed", local("to/killed"), "file" + local("to/killed"));
    String owner = Digest.of(List.of(names(".local/state/barge/id").get(0), name)).substring(0, 16);
    s3.putSynthetic(BUCKET, "from/killed/large", LARGE, 1);
    String etag = s3.headers(BUCKET, "from/killed/large").get("etag").replace("\"", "");
    String here = "replace(%s, 'tmp/barge-v1', '" + scratch.toString().substring(1) + "')";
    sql(
        index(),
        "UPDATE uploads SET path = " + here.formatted("path"),
        "UPDATE uploads SET token = "
            + here.formatted("replace(token, 'd50a88e7097a58c6', '" + owner + "')"),
        "UPDATE uploads SET source = replace(source, '50ede108c3f93504a82764818b953f26-1', '"
            + etag
            + "')",
        "UPDATE parts SET path = " + here.formatted("path"),
        "UPDATE worked_in SET directory = " + here.formatted("directory"));
    return Path.of(
        write(
            "to/killed/.barge-" + owner + "e6ff31e823e5844a.tmp",
            Arrays.copyOf(s3.bytes(BUCKET, "from/killed/large"), PART_BYTES)));
  }

  @Test
  void anUploadIsResumed() throws Exception {
    restoreKilled();
    assertThat(run("cp", "--only-failed").exits(2).err())
        .contains("before it had tried every file");

    assertCounts(run("cp"), 1, 0);

    assertThat(s3.requests().of(GET_OBJECT))
        .extracting(request -> request.header("range"))
        .containsExactly("bytes=" + PART_BYTES + "-" + (LARGE - 1));
    assertSameBytes(read("to/killed/large"), s3.bytes(BUCKET, "from/killed/large"));
    assertThat(names("to/killed")).containsExactly("large");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mark", "ledger", "areas"})
  void workFilesAreSweptByTheAreasOrByTheMark(String lost) throws Exception {
    Path work = restoreKilled();
    sql(index(), "DELETE FROM uploads");
    Path mark = state.resolve("untidy/" + name);
    switch (lost) {
      case "mark" -> Files.delete(mark);
      case "ledger" -> Files.delete(index());
      default -> sql(index(), "DROP TABLE worked_in");
    }

    assertCounts(run("cp"), 1, 0);

    assertThat(work).doesNotExist();
    assertThat(mark).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "killed, journal, TARGET_URI, '', /tmp/barge-v1/to/killed/",
    "killed, journal, TARGET_IDENTITY, '', file",
    "killed, journal, UNFINISHED, 44136fa355b3678a1146ad16f7e8649e, ''",
    "moving, journal, MOVED, s3://data/from/moving/d/*, ''",
    "emptied, journal, EMPTIED, /tmp/barge-v1/from/emptied/*, ''",
    "staging, journal, STAGING, '', tmp/barge-v1/to/.barge-9f8c56696bdc55e20000000000000001.tmp/",
    "publishing, journal, PUBLISHING, '', tmp/barge-v1/to/.barge-a8b30048b6e4c39b0000000000000001.tmp/",
    "snapshot, journal, SNAPSHOT, '', 1799040012241 8 c8828e2e49d428e9431521ddff3f48ea barge-ee3e6abeeb9dca53-20270104-052012.229",
    "snapshot, journal, SNAPSHOT_OPEN, open, 7",
    "pending, journal, SNAPSHOT_PENDING, stuck, ''",
    "pending, journal, UNTIDY, '', ''",
    "missed, journal, SNAPSHOT, '', ''",
    "backup, index, BACKED_UP, to/backup/bad, '8e5baa34d6c3869611929f18dfda326e\nto/backups/bad'",
    "appended, index, SUMS, a, crc32c:5f316618 crc32:92939871 2149080:16:1799040000000:1799040000708887711"
  })
  void aFactIsWhereJobsLookForIt(
      String pair, String file, String kind, String subject, String value) throws IOException {
    restore(pair);

    for (boolean readOnly : List.of(true, false, false)) {
      try (Ledger ledger = open(readOnly)) {
        Facts facts = file.equals("index") ? ledger.index() : ledger.journal();
        assertThat(facts.get(Fact.text(kind), subject)).isEqualTo(value);
      }
    }
    assertThat(notices).isEmpty();
  }

  @Test
  void aLedgerStillOwnsItsSnapshots() throws IOException {
    restore("snapshot");
    String stored = StateFiles.index(STORED.resolve("snapshot")).getFileName().toString();
    Files.move(index(), index().resolveSibling(stored));
    name = stored.replace(".db", "");

    try (Ledger ledger = open(false)) {
      assertThat(ledger.journal().get(Journal.BASELINE)).contains(" barge-" + ledger.owner() + "-");
    }
  }

  @Test
  void aDryRunReadsEverythingAndUpgradesNothing() throws Exception {
    restore("differing");
    sql(index(), "INSERT INTO failures VALUES ('a', 0)");
    Map<Path, String> before = stateContents();

    assertCounts(run("cp", "--dry-run"), 1, 1);
    assertCounts(run("cp", "--dry-run", "--only-failed"), 0, 1);

    assertThat(stateContents()).isEqualTo(before);
  }

  private Map<Path, String> stateContents() throws IOException {
    Map<Path, String> contents = new HashMap<>();
    try (Stream<Path> files = Files.walk(state)) {
      for (Path file : files.toList()) {
        contents.put(
            file,
            Files.isDirectory(file) ? "" : Digest.of(List.of(Files.readString(file, ISO_8859_1))));
      }
    }
    return contents;
  }

  private void addRows(int count) throws Exception {
    sql(
        index(),
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
            + count
            + ")"
            + " INSERT INTO files SELECT printf('z/%09d', i), source, target, checksum FROM n, files WHERE name = 'a'");
  }

  @Test
  void theIndexTakesTheLedgersRoom() throws Exception {
    restore("plain");
    addRows(20_000);
    long before = Files.size(index());

    open(false).close();

    assertThat(sql(index(), "SELECT count(*) FROM files")).containsExactly("20002");
    assertThat(Files.size(index())).isLessThan(before * 5 / 4);
  }

  @Test
  @Tag("slow")
  void aMigrationThatIsKilledIsDoneAgain() throws Exception {
    restore("failed");
    addRows(300_000);
    Path log = Path.of(index() + "-wal");

    barge
        .start("cp", "--only-failed", source, target)
        .killWhen(() -> Files.exists(log) && Files.size(log) > 1 << 20);

    assertThat(sql(index(), "PRAGMA user_version")).containsExactly("1");
    assertCounts(run("cp", "--only-failed"), 1, 0);
    assertThat(sql(index(), "SELECT count(*) FROM files")).containsExactly("300002");
  }

  @Test
  void whatJobsDidWhileTheLedgerWasUnusableIsNotUndone() throws Exception {
    restore("snapshot");
    Path index = index();
    Path aside = Files.move(index, scratch.resolve("aside"));
    Files.createDirectory(index);
    try (Ledger ledger = open(false)) {
      ledger.journal().put(Journal.TARGET_URI, "", target);
      ledger.journal().put(Journal.BASELINE, "", "a later snapshot");
      ledger.failures().add("later");
    }
    Files.delete(index);
    Files.move(aside, index);

    try (Ledger ledger = open(false)) {
      assertThat(ledger.failures().first(3)).containsExactly("later", "open");
      assertThat(ledger.journal().get(Journal.BASELINE)).isEmpty();
      assertThat(ledger.index().at("a")).isNotNull();
    }
  }

  @Test
  void aJournalThatCannotBeFilledLeavesTheLedgerAsItIs() throws Exception {
    restore("failed");
    Path aside = Files.move(index(), scratch.resolve("aside"));
    open(false).close();
    Files.write(index(), Files.readAllBytes(aside));
    StateFiles.refuseWrites(StateFiles.journal(state), "failures");

    assertThat(run("cp").exits(2).err()).contains("journal", "cannot be used");

    assertThat(sql(index(), "PRAGMA user_version")).containsExactly("1");
    StateFiles.acceptWrites(StateFiles.journal(state));
    assertCounts(run("cp", "--only-failed"), 1, 0);
  }

  /** The first page is the schema, and each of the others a table. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
  void aDamagedLedgerCostsOnlyTime(int page) throws IOException {
    restore("failed");
    byte[] bytes = Files.readAllBytes(index());
    System.arraycopy(Site.noise(PAGE_BYTES), 0, bytes, page * PAGE_BYTES, PAGE_BYTES);
    Files.write(index(), bytes);

    Run retry = run("cp", "--only-failed");

    assertThat(Path.of(index() + ".damaged")).exists();
    // Only damage to the files leaves the record of failures whole.
    retry.exits(page == 2 ? 0 : 2);
    assertCounts(run("cp"), page == 2 ? 0 : 1, page == 2 ? 2 : 1);
    assertThat(s3.text(BUCKET, "to/failed/bad")).isEqualTo("failed/bad\n");
  }
}
