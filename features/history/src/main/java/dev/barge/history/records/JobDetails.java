package dev.barge.history.records;

import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import dev.barge.history.text.Units;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** A recorded job in words, for the terminal and the page alike. */
public final class JobDetails {
  private static final String TIME = "uuuu-MM-dd HH:mm:ss";

  private JobDetails() {}

  public static String localTime(long millis) {
    return format(TIME, millis);
  }

  private static String format(String pattern, long millis) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .format(Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault()));
  }

  /** Counts of files as the job's own summary gives them: replaced is copied, kept is skipped. */
  public static Map<Action, Long> totals(Summary summary) {
    Map<Action, Long> totals = new EnumMap<>(Action.class);
    for (Action action : Action.values()) {
      switch (action) {
        case COPIED -> totals.put(action, summary.copied());
        case SKIPPED -> totals.put(action, summary.skipped());
        case REPLACED, KEPT, DIRECTORY_CREATED, DIRECTORY_UPDATED, DIRECTORY_REMOVED -> {}
        default -> totals.put(action, summary.count(action));
      }
    }
    return totals;
  }

  /** The totals that are not zero, and always the one that the command is about. */
  public static Map<Action, Long> notableTotals(JobRecord job) {
    Action main = job.isVerification() ? Action.MATCHED : Action.COPIED;
    Map<Action, Long> totals = totals(job.summary());
    totals.entrySet().removeIf(total -> total.getValue() == 0 && total.getKey() != main);
    return totals;
  }

  public static String briefCounts(JobRecord job) {
    StringJoiner text = new StringJoiner(", ");
    notableTotals(job)
        .forEach((action, count) -> text.add(Units.count(count) + " " + action.label()));
    return text.toString();
  }

  /** Named details, in the order to show them. */
  public static Map<String, String> of(JobRecord job) {
    Summary summary = job.summary();
    Map<String, String> details = new LinkedHashMap<>();
    if (job.stoppedBy() != null) {
      details.put("Stopped by", job.stoppedBy());
    }
    if (job.id() != null) {
      details.put("Job", job.id());
    }
    if (job.header().application() != null) {
      details.put("Application", job.header().application());
    }
    details.put("Started", format(TIME + " xxx", job.header().startMillis()));
    details.put("Time", Units.duration(job.seconds()));
    details.put(
        "Found",
        (summary.sourceListed() ? "" : "at least ")
            + Units.files(summary.found())
            + ", "
            + Units.bytes(summary.bytesFound()));
    if (!job.isVerification()) {
      details.put(job.header().dryRun() ? "To copy" : "Copied", Units.bytes(summary.bytesCopied()));
    }
    if (summary.bytesSent() > 0) {
      details.put("Sent", Units.bytes(summary.bytesSent()));
    }
    if (summary.bytesResumed() > 0) {
      details.put("Resumed", Units.bytes(summary.bytesResumed()));
    }
    addCount(details, "Replaced", summary.count(Action.REPLACED), "of the copied files");
    addCount(details, "Not compared", summary.count(Action.KEPT), "of the skipped files");
    addCount(details, "Directories", summary.count(Action.DIRECTORY_CREATED), "created");
    addCount(details, "Directories", summary.count(Action.DIRECTORY_UPDATED), "updated");
    addCount(details, "Directories", summary.count(Action.DIRECTORY_REMOVED), "removed");
    summary
        .verifiedBy()
        .forEach((way, count) -> addCount(details, "Verified", count, "by " + way.label()));
    if (summary.onlyInTarget() > 0) {
      details.put(
          "Only in target",
          (summary.targetFullyListed() ? "" : "at least ") + Units.files(summary.onlyInTarget()));
    }
    addCount(details, "Requests", summary.sourceRequests(), "to the source");
    addCount(details, "Requests", summary.targetRequests(), "to the target");
    return details;
  }

  private static void addCount(Map<String, String> details, String name, long count, String what) {
    if (count != 0) {
      details.merge(
          name, Units.count(count) + " " + what, (earlier, next) -> earlier + ", " + next);
    }
  }
}
