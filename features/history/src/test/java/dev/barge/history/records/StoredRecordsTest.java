package dev.barge.history.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.barge.history.text.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Records that commit bcb7cd6 wrote. Users have such files, so these are never made anew. */
class StoredRecordsTest {
  private static final Path STATE = Path.of("src/test/resources/format-1");
  private static final String DONE = "57hhfar9";
  private static final String VERIFY = "57hhfasr";
  private static final String ODD_NAME = "é \"q\"\n😀";

  private final History history = new History(STATE);

  private static Path file(String id, String name) {
    return STATE.resolve("jobs").resolve(id).resolve(name);
  }

  @Test
  void everyJobOpensWithItsStateAndCounts() throws IOException {
    assertThat(history.entries())
        .map(JobRecord.class::cast)
        .extracting(
            job -> job.header().command(),
            JobRecord::state,
            JobDetails::briefCounts,
            job -> job.summary().bytesSent())
        .containsExactly(
            tuple("cp", JobState.DONE, "2 copied", 10L),
            tuple("verify", JobState.FAILED, "0 matched, 1 missing, 1 extra, 1 different", 0L),
            tuple("cp", JobState.FAILED, "1 copied, 1 failed", 4L),
            tuple("cp", JobState.INTERRUPTED, "0 copied", 359_424L),
            tuple("mirror", JobState.KILLED, "0 copied", 318_464L));
  }

  @Test
  void rowsKeepExactNames() throws IOException {
    List<String> names = new ArrayList<>();
    history.readProblems(VERIFY, row -> names.add(row.name()));
    history.readParts(DONE, part -> names.add(part.target()));

    assertThat(names)
        .containsExactly(
            "a", "extra", ODD_NAME, "/tmp/sample/out/" + ODD_NAME, "/tmp/sample/out/a");
  }

  @Test
  void whatIsReadIsWrittenBackByteForByte() throws IOException {
    for (History.Entry entry : history.entries()) {
      String id = entry.id();
      String stored = Files.readString(file(id, "job.json"));
      assertThat(RecordFormat.write((JobRecord) RecordFormat.read(id, stored))).isEqualTo(stored);

      List<JsonObject> rows = new ArrayList<>();
      history.readProblems(id, row -> rows.add(row.toJson()));
      assertStored(rows, file(id, "problems.jsonl"));
      rows.clear();
      history.readParts(id, part -> rows.add(PartRows.toJson(part)));
      assertStored(rows, file(id, "parts.jsonl"));
    }
  }

  private static void assertStored(List<JsonObject> rows, Path file) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (JsonObject row : rows) {
      row.writeLine(out);
    }
    assertThat(out.toString(UTF_8)).isEqualTo(Files.exists(file) ? Files.readString(file) : "");
  }
}
