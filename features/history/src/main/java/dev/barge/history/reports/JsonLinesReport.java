package dev.barge.history.reports;

import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A JSON object for each row, on a line of its own. */
final class JsonLinesReport implements ReportWriter {
  private final OutputStream out;

  JsonLinesReport(OutputStream stream) {
    out = new BufferedOutputStream(stream);
  }

  @Override
  public void write(Row row) throws IOException {
    row.toJson().writeLine(out);
  }

  @Override
  public void finish(JobRecord job) throws IOException {
    out.flush();
  }
}
