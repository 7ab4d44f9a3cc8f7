package dev.barge.history.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;

/** Rows for a spreadsheet. */
final class CsvReport implements ReportWriter {
  /** Without it, Excel reads the file in the system's legacy character set. */
  private static final int BYTE_ORDER_MARK = 0xfeff;

  private final CsvWriter csv;

  CsvReport(OutputStream stream) throws IOException {
    Writer text = new OutputStreamWriter(stream, UTF_8);
    text.write(BYTE_ORDER_MARK);
    csv = CsvWriter.builder().build(text);
    writeLine(
        "action", "name", "source", "target", "size", "checksum", "verified", "cause", "error");
  }

  @Override
  public void write(Row row) throws IOException {
    writeLine(
        row.action().label(),
        SpreadsheetText.of(row.name()),
        SpreadsheetText.of(row.source()),
        SpreadsheetText.of(row.target()),
        Long.toString(row.size()),
        SpreadsheetText.of(row.checksum()),
        SpreadsheetText.of(row.verified()),
        SpreadsheetText.of(row.cause()),
        SpreadsheetText.of(row.error()));
  }

  private void writeLine(String... cells) throws IOException {
    try {
      csv.writeRecord(cells);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void finish(JobRecord job) throws IOException {
    csv.flush();
  }
}
