package dev.barge.cli.records;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.barge.core.report.PartTimes;
import java.io.IOException;
import java.io.OutputStream;

/** The times of a job's parts, one JSON object a line. */
public final class PartLog implements AutoCloseable {
  /** About 300 MB. A billion rows would fill the client's disk. */
  public static final long MAX_ROWS = 1_000_000;

  private final JsonGenerator out;
  private long rows;

  PartLog(OutputStream file) throws IOException {
    out = JsonFields.FACTORY.createGenerator(file).setRootValueSeparator(null);
  }

  void add(PartTimes part) throws IOException {
    if (rows++ < MAX_ROWS) {
      out.writeStartObject();
      write(out, part);
      out.writeEndObject();
      out.writeRaw('\n');
    }
  }

  public static void write(JsonGenerator out, PartTimes part) throws IOException {
    out.writeStringField("source", part.source());
    out.writeStringField("target", part.target());
    out.writeNumberField("offset", part.offset());
    out.writeNumberField("length", part.length());
    out.writeNumberField("readStart", part.readStart());
    out.writeNumberField("readEnd", part.readEnd());
    out.writeNumberField("writeStart", part.writeStart());
    out.writeNumberField("writeEnd", part.writeEnd());
    out.writeStringField("worker", part.worker());
  }

  static PartTimes read(JsonFields row) throws IOException {
    return new PartTimes(
        row.text("source"),
        row.text("target"),
        row.number("offset"),
        row.number("length"),
        row.number("readStart"),
        row.number("readEnd"),
        row.number("writeStart"),
        row.number("writeEnd"),
        row.text("worker"));
  }

  void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
