package dev.barge.cli.records;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A JSON object for each row, on a line of its own. */
final class JsonLinesWriter implements ReportWriter, Closeable {
  private final OutputStream stream;
  private final JsonGenerator out;

  JsonLinesWriter(OutputStream stream) throws IOException {
    this.stream = stream;
    this.out = JsonFields.FACTORY.createGenerator(stream).setRootValueSeparator(null);
  }

  @Override
  public void write(Row row) throws IOException {
    out.writeStartObject();
    row.writeTo(out);
    out.writeEndObject();
    out.writeRaw('\n');
  }

  void flush() throws IOException {
    out.flush();
  }

  @Override
  public void finish(JobRecord job) throws IOException {
    flush();
  }

  /** Drops what was not flushed. */
  @Override
  public void close() throws IOException {
    stream.close();
  }
}
