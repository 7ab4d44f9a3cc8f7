package dev.barge.cli.records;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.StringWriter;
import java.util.EnumMap;
import java.util.Map;

/** A {@link JobRecord} as the JSON that is stored. */
final class RecordFormat {
  static final int VERSION = 1;

  private RecordFormat() {}

  static String write(JobRecord job) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JsonFields.FACTORY.createGenerator(text)) {
      out.writeStartObject();
      out.writeNumberField("format", VERSION);
      out.writeStringField("command", job.heading().command());
      out.writeStringField("description", job.heading().description());
      out.writeStringField("ledger", job.heading().ledger());
      out.writeNumberField("startMillis", job.heading().startMillis());
      if (job.heading().application() != null) {
        out.writeStringField("application", job.heading().application());
      }
      out.writeStringField("state", job.state().label());
      out.writeStringField("stoppedBy", job.stoppedBy());
      writeSummary(out, job.summary());
      out.writeArrayFieldStart("samples");
      for (Timeline.Sample sample : job.samples()) {
        writeNumbers(out, sample.millis(), sample.bytesSent(), sample.bytesDone(), sample.files());
      }
      out.writeEndArray();
      out.writeArrayFieldStart("sizes");
      for (SizeHistogram.Bin bin : job.sizes()) {
        writeNumbers(out, bin.from(), bin.files(), bin.bytes());
      }
      out.writeEndArray();
      out.writeEndObject();
    }
    return text.append('\n').toString();
  }

  private static void writeNumbers(JsonGenerator out, long... numbers) throws IOException {
    out.writeArray(numbers, 0, numbers.length);
  }

  private static void writeSummary(JsonGenerator out, Summary summary) throws IOException {
    out.writeBooleanField("sourceListed", summary.sourceListed());
    out.writeNumberField("found", summary.found());
    out.writeNumberField("bytesFound", summary.bytesFound());
    out.writeNumberField("bytesDone", summary.bytesDone());
    out.writeObjectFieldStart("outcomes");
    for (Map.Entry<Action, Long> count : summary.outcomes().entrySet()) {
      out.writeNumberField(count.getKey().label(), count.getValue());
    }
    out.writeEndObject();
    out.writeNumberField("bytesCopied", summary.bytesCopied());
    out.writeNumberField("bytesSent", summary.bytesSent());
    out.writeNumberField("bytesResumed", summary.bytesResumed());
    out.writeNumberField("sourceRequests", summary.sourceRequests());
    out.writeNumberField("targetRequests", summary.targetRequests());
    out.writeNumberField("onlyInTarget", summary.onlyInTarget());
    out.writeBooleanField("targetFullyListed", summary.targetFullyListed());
    out.writeObjectFieldStart("verifiedBy");
    for (Map.Entry<Verification, Long> count : summary.verifiedBy().entrySet()) {
      out.writeNumberField(count.getKey().label(), count.getValue());
    }
    out.writeEndObject();
  }

  /** The record, or the reason why this version cannot read it. */
  static History.Entry read(String id, String text) throws IOException {
    JsonFields fields = JsonFields.parse(text);
    long format = fields.number("format");
    if (format > VERSION) {
      return new History.Unreadable(
          id,
          true,
          "was recorded by a newer Barge, in format "
              + format
              + "; this one reads format "
              + VERSION
              + ". Use the newer Barge.");
    }
    return new JobRecord(
        id,
        new JobRecord.Heading(
            fields.text("command"),
            fields.text("description"),
            fields.optionalText("ledger"),
            false,
            fields.number("startMillis"),
            fields.optionalText("application")),
        JsonFields.constant(JobState.class, fields.text("state")),
        fields.optionalText("stoppedBy"),
        readSummary(fields),
        fields.table("samples", 4).stream()
            .map(row -> new Timeline.Sample(row[0], row[1], row[2], row[3]))
            .toList(),
        fields.table("sizes", 3).stream()
            .map(row -> new SizeHistogram.Bin(row[0], row[1], row[2]))
            .toList());
  }

  private static Summary readSummary(JsonFields fields) throws IOException {
    return new Summary(
        fields.flag("sourceListed"),
        fields.number("found"),
        fields.number("bytesFound"),
        fields.number("bytesDone"),
        readCounts(Action.class, fields.object("outcomes")),
        fields.number("bytesCopied"),
        fields.number("bytesSent"),
        fields.number("bytesResumed"),
        /* appended= */ 0,
        /* bytesBeforeTails= */ 0,
        fields.number("sourceRequests"),
        fields.number("targetRequests"),
        fields.number("onlyInTarget"),
        fields.flag("targetFullyListed"),
        readCounts(Verification.class, fields.object("verifiedBy")));
  }

  private static <E extends Enum<E>> Map<E, Long> readCounts(Class<E> type, JsonFields fields)
      throws IOException {
    Map<E, Long> counts = new EnumMap<>(type);
    for (String label : fields.names()) {
      counts.put(JsonFields.constant(type, label), fields.number(label));
    }
    return counts;
  }
}
