package dev.barge.acceptance.records;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --report}. */
class ReportsTest extends RecordsFixture {
  private static final List<String> NAMES =
      List.of("=1+1", "007", "a\nb\r\u0003", "é漢😀", "q\"uote,comma", "<b>");

  private List<JsonNode> rows(String report, String action) throws IOException {
    return jsonLines(text(report)).stream()
        .filter(row -> row.get("action").asText().equals(action))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"r.csv", "r.jsonl", "r.html"})
  void aReportReplacesOnlyAnEarlierReport(String name) throws IOException {
    String data = write("in/" + name, "id,value");

    assertThat(cp("--report", data, local("in"), local("out")).exits(2).err())
        .contains("no earlier report");
    assertThat(text("in/" + name)).isEqualTo("id,value");

    cp("--report", local(name), local("in"), local("out")).exits(0);
    cp("--report", local(name), local("in"), local("out")).exits(0);
  }

  @Test
  void everyFileHasARowWhateverItsName() throws IOException {
    for (String name : NAMES) {
      write("in/" + name, "bytes");
    }

    cp("--report", local("r.jsonl"), "--report", local("r.csv"), local("in"), "s3://data/")
        .exits(0);

    assertThat(rows("r.jsonl", "copied"))
        .allSatisfy(row -> assertThat(row.get("size").asLong()).isEqualTo(5))
        .allSatisfy(row -> assertThat(row.get("verified").asText()).startsWith("server-"))
        .extracting(row -> row.get("name").asText())
        .containsExactlyInAnyOrderElementsOf(NAMES);
    assertThat(text("r.csv"))
        .contains("copied,'=1+1,", "copied,'007,", "copied,a\\nb\\r\\x03,", "copied,é漢😀,")
        .hasLineCount(jsonLines(text("r.jsonl")).size() + 1);
    assertPrivate(scratch.resolve("r.csv"));
  }

  @Test
  void dryRunsAndVerificationsAreReported() throws IOException {
    write("in/f", "bytes");
    cp(
            "--dry-run",
            "--report",
            local("d.json"),
            "--report",
            local("d.html"),
            local("in"),
            "s3://data/")
        .exits(0);
    assertThat(rows("d.json", "copied")).hasSize(1);
    assertThat(text("d.html")).contains("Nothing was changed");

    cp(local("in"), "s3://data/").exits(0);
    barge.run("verify", "--report", local("v.ndjson"), local("in"), "s3://data/").exits(0);
    assertThat(text("v.ndjson")).contains("\"name\":\"f\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"r.txt", "csv", "absent/r.csv", "directory.csv", "f/r.csv"})
  void aReportThatCannotBeWrittenIsRefusedBeforeTheJob(String report) throws IOException {
    write("directory.csv/x", "");
    write("reports/first.csv", "action,name,source,earlier");

    Run run =
        cp(
            "--report",
            local("reports/first.csv"),
            "--report",
            local(report),
            write("f", "bytes"),
            "s3://data/f");

    assertThat(run.exits(2).err()).contains(report);
    assertThat(s3.keys(BUCKET)).isEmpty();
    assertThat(names("reports")).containsExactly("first.csv");
    assertThat(text("reports/first.csv")).isEqualTo("action,name,source,earlier");
  }

  @Test
  void aRefusedJobLeavesAnEarlierReport() throws IOException {
    String report = write("reports/r.csv", "action,name,source,earlier");

    cp("--report", report, local("absent"), "s3://data/").exits(2);
    cp("--report", report, write("a/f", "1"), write("b/f", "2"), "s3://data/").exits(2);

    assertThat(names("reports")).containsExactly("r.csv");
    assertThat(text("reports/r.csv")).isEqualTo("action,name,source,earlier");
    assertThat(barge.run("jobs").exits(0).out()).isEmpty();
  }

  @Test
  void aReportThatCannotBeCompletedFailsTheJob() throws Exception {
    Run run =
        duringCopy(
            () -> Files.createDirectory(scratch.resolve("r.csv")),
            "--report=" + local("r.csv"),
            "--report=" + local("r.html"));

    assertThat(run.exits(1).err()).contains("r.csv: could not be completed");
    assertThat(text("out/f")).isEqualTo("bytes");
    assertThat(scratch.resolve("r.html")).exists();
    assertThat(lastState()).isEqualTo("failed");
  }

  @Test
  void reportsAreFinishedAfterASignal() throws Exception {
    Barge.Started copy = hungCopy("--report=r.csv", "--report=r.html", "--metrics=0");

    copy.process().destroy();

    copy.await().exits(143);
    assertThat(text("r.csv")).contains("action,name").endsWith("\r\n");
    assertThat(text("r.html")).contains("interrupted", "</html>");
    assertThat(lastState()).isEqualTo("interrupted");
  }
}
