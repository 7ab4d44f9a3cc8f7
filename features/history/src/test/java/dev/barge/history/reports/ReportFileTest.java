package dev.barge.history.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.core.report.Action;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.JobState;
import dev.barge.history.records.Row;
import dev.barge.history.records.Samples;
import dev.barge.store.Checksum;
import dev.barge.store.Names;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportFileTest {
  private static final Row ROW =
      Samples.row(
          Samples.outcome(Action.COPIED, "é,\"x\"")
              .verified(Verification.SERVER_CRC32C, Checksum.parse("crc32c:e3069283")));

  @TempDir Path directory;
  private final JobRecord job = Samples.job(JobState.DONE, List.of());

  @Test
  void csvIsMarkedAsUnicodeAndQuoted() throws IOException {
    Path path = directory.resolve("r.CSV");
    try (ReportFile report = ReportFile.claim(path)) {
      report.write(ROW);
      report.finish(job);
    }

    assertThat(Files.readAllLines(path))
        .containsExactly(
            (char) 0xfeff + "action,name,source,target,size,checksum,verified,cause,error",
            "copied,\"é,\"\"x\"\"\",\"/a/é,\"\"x\"\"\",\"/b/é,\"\"x\"\"\",5,crc32c:e3069283,server-crc32c,,");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10_000})
  void aFullDiskIsReportedAndLeavesTheEarlierReport(int rows) throws IOException {
    Path path = Files.writeString(directory.resolve("r.csv"), "action,name,source,earlier");
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw new IOException("No space left on device");
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            write(0);
          }
        };
    for (ReportFile.Format format :
        List.<ReportFile.Format>of(CsvReport::new, JsonLinesReport::new, HtmlReport::new)) {
      try (ReportFile report = ReportFile.claim(path, unused -> format.open(full))) {
        for (int i = 0; i < rows; i++) {
          report.write(ROW);
        }
        assertThatThrownBy(() -> report.finish(job)).hasMessageContaining("No space left");
      }
    }

    assertThat(path).hasContent("action,name,source,earlier");
    assertThat(directory.toFile().list()).containsExactly("r.csv");
  }

  @Test
  void aLiveDraftIsRespectedAndADeadOneIsCleared() throws IOException {
    Path path = directory.resolve("r.jsonl");
    Path draft;
    try (ReportFile first = ReportFile.claim(path)) {
      draft = first.paths().get(1);
      assertThatThrownBy(() -> ReportFile.claim(path))
          .hasMessageContaining("already being written");
    }
    Files.writeString(draft, "left by a killed job");

    ReportFile.claim(path).close();

    assertThat(Names.isWorkFile(draft.getFileName().toString())).isTrue();
    assertThat(directory).isEmptyDirectory();
  }
}
