package dev.barge.history.records;

import dev.barge.core.report.PartTimes;
import dev.barge.history.text.JsonObject;
import java.io.IOException;

/** The times of a job's parts, one JSON object a line. */
public final class PartRows {
  /** About 300 MB. A billion rows would fill the client's disk. */
  public static final long MAX_ROWS = 1_000_000;

  private PartRows() {}

  public static JsonObject toJson(PartTimes part) {
    return new JsonObject()
        .put("source", part.source())
        .put("target", part.target())
        .put("offset", part.offset())
        .put("length", part.length())
        .put("readStart", part.readStart())
        .put("readEnd", part.readEnd())
        .put("writeStart", part.writeStart())
        .put("writeEnd", part.writeEnd())
        .put("worker", part.worker());
  }

  static PartTimes read(JsonObject row) throws IOException {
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
}
