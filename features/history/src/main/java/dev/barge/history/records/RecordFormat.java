package dev.barge.history.records;

import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Verification;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A {@link JobRecord} as the JSON that is stored. */
final class RecordFormat {
  static final int VERSION = 1;

  private RecordFormat() {}

  static String write(JobRecord job) {
    List<long[]> samples = new ArrayList<>();
    for (Timeline.Sample at : job.samples()) {
      samples.add(new long[] {at.millis(), at.bytesSent(), at.bytesDone(), at.files()});
    }
    List<long[]> sizes =
        job.sizes().stream().map(bin -> new long[] {bin.from(), bin.files(), bin.bytes()}).toList();
    Summary summary = job.summary();
    JsonObject json =
        new JsonObject()
            .put("format", VERSION)
            .put("command", job.header().command())
            .put("description", job.header().description())
            .put("ledger", job.header().ledger())
            .put("startMillis", job.header().startMillis())
            .putUnlessNull("application", job.header().application())
            .put("state", job.state().label())
            .put("stoppedBy", job.stoppedBy())
            .put("sourceListed", summary.sourceListed())
            .put("found", summary.found())
            .put("bytesFound", summary.bytesFound())
            .put("bytesDone", summary.bytesDone())
            .putCounts("outcomes", summary.outcomes())
            .put("bytesCopied", summary.bytesCopied())
            .put("bytesSent", summary.bytesSent())
            .put("bytesResumed", summary.bytesResumed())
            .put("sourceRequests", summary.sourceRequests())
            .put("targetRequests", summary.targetRequests())
            .put("onlyInTarget", summary.onlyInTarget())
            .put("targetFullyListed", summary.targetFullyListed())
            .putCounts("verifiedBy", summary.verifiedBy())
            .put("samples", samples)
            .put("sizes", sizes);
    return json + "\n";
  }

  /** The record, or the reason why this version cannot read it. */
  static History.Entry read(String id, String text) throws IOException {
    JsonObject fields = JsonObject.parse(text);
    long format = fields.number("format");
    if (format > VERSION) {
      return new History.Unreadable(
          id,
          true,
          "was recorded by a newer Barge, in format %s; this one reads format %s. Use the newer Barge."
              .formatted(format, VERSION));
    }
    return new JobRecord(
        id,
        new JobRecord.Header(
            fields.text("command"),
            fields.text("description"),
            fields.optionalText("ledger"),
            false,
            fields.number("startMillis"),
            fields.optionalText("application")),
        fields.constant("state", JobState.class),
        fields.optionalText("stoppedBy"),
        readSummary(fields),
        fields.table("samples", 4).stream()
            .map(row -> new Timeline.Sample(row[0], row[1], row[2], row[3]))
            .toList(),
        fields.table("sizes", 3).stream()
            .map(row -> new SizeHistogram.Bin(row[0], row[1], row[2]))
            .toList());
  }

  private static Summary readSummary(JsonObject fields) throws IOException {
    return new Summary(
        fields.flag("sourceListed"),
        fields.number("found"),
        fields.number("bytesFound"),
        fields.number("bytesDone"),
        fields.counts("outcomes", Action.class),
        fields.number("bytesCopied"),
        fields.number("bytesSent"),
        fields.number("bytesResumed"),
        /* appended= */ 0,
        /* bytesBeforeTails= */ 0,
        fields.number("sourceRequests"),
        fields.number("targetRequests"),
        fields.number("onlyInTarget"),
        fields.flag("targetFullyListed"),
        fields.counts("verifiedBy", Verification.class));
  }
}
