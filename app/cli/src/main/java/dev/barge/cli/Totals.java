package dev.barge.cli;

import dev.barge.core.Job;
import dev.barge.core.job.JobSpec;
import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import dev.barge.history.text.JsonObject;
import dev.barge.history.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A job's final counts, for people and for programs. */
record Totals(Job job, Summary summary, double seconds) {
  private static final List<Action> FINDINGS =
      List.of(Action.MATCHED, Action.UNCHECKED, Action.MISSING, Action.EXTRA, Action.DIFFERENT);
  private static final List<Action> FAILURES =
      List.of(Action.FAILED, Action.VANISHED, Action.CHANGED);
  private static final List<Action> LEFT_OUT_IF_NONE =
      List.of(Action.UNCHECKED, Action.VANISHED, Action.CHANGED);

  List<String> sentences() {
    List<String> sentences = new ArrayList<>();
    sentences.add(job.kind() == JobSpec.Kind.VERIFY ? verified() : copied());
    if (summary.appended() > 0) {
      sentences.add(
          "Appended to %s: %s did not have to be sent again."
              .formatted(Units.files(summary.appended()), Units.bytes(summary.bytesBeforeTails())));
    }
    long replaced = summary.count(Action.REPLACED) - summary.appended();
    if (replaced > 0) {
      sentences.add(
          (job.dryRun() ? "Would replace: " : "Replaced: ") + Units.files(replaced) + ".");
    }
    if (job.backupDirectory() != null && !job.dryRun()) {
      sentences.add(
          "Whatever was replaced or deleted in the target is kept in " + job.backupDirectory());
    }
    if (job.onlyFailed() && summary.found() == 0) {
      sentences.add("No failed file was left to copy. The other files were not looked at.");
    }
    long directories = summary.count(Action.DIRECTORY_UPDATED);
    if (summary.updated() + directories > 0) {
      sentences.add(
          "%s only the attributes of %s and %s%s"
              .formatted(
                  job.dryRun() ? "Would update" : "Updated",
                  Units.files(summary.updated()),
                  Units.count(directories),
                  directories == 1 ? " directory." : " directories."));
    }
    long resumed = summary.bytesResumed() - summary.bytesBeforeTails();
    if (resumed > 0) {
      sentences.add("Resumed: " + Units.bytes(resumed) + " did not have to be sent again.");
    }
    if (!summary.verifiedBy().isEmpty()) {
      List<String> ways = new ArrayList<>();
      summary
          .verifiedBy()
          .forEach((way, count) -> ways.add(Units.count(count) + " by " + way.label()));
      sentences.add("Verified: " + String.join(", ", ways) + ".");
    }
    if (summary.onlyInTarget() > 0) {
      sentences.add(
          "Only in the target, and left there: %s%s."
              .formatted(
                  summary.targetFullyListed() ? "" : "at least ",
                  Units.files(summary.onlyInTarget())));
    }
    if (job.dryRun()) {
      sentences.add(
          "Would make about %s requests to the source and %s to the target."
              .formatted(
                  Units.count(summary.sourceRequests()), Units.count(summary.targetRequests())));
    }
    return sentences;
  }

  private String copied() {
    String files = Units.files(summary.copied()) + " (" + Units.bytes(summary.bytesCopied()) + ")";
    String deleted =
        job.kind() == JobSpec.Kind.COPY
            ? ""
            : Units.count(summary.deleted()) + (job.dryRun() ? " to delete, " : " deleted, ");
    String rest = Units.count(summary.skipped()) + " skipped, " + deleted + counts(FAILURES) + ".";
    if (job.dryRun()) {
      return "Would copy " + files + "; " + rest;
    }
    long moved = summary.bytesCopied() - summary.bytesResumed();
    String rate = moved <= 0 ? "" : " at " + Units.bytes((long) (moved / seconds)) + "/s";
    return "Copied " + files + " in " + Units.duration(seconds) + rate + "; " + rest;
  }

  private String verified() {
    String files = Units.files(summary.finished()) + " (" + Units.bytes(summary.bytesDone()) + ")";
    String counts = counts(FINDINGS) + ", " + counts(FAILURES);
    return "Checked " + files + " in " + Units.duration(seconds) + ": " + counts + ".";
  }

  private String counts(List<Action> actions) {
    StringJoiner text = new StringJoiner(", ");
    for (Action action : actions) {
      if (summary.count(action) != 0 || !LEFT_OUT_IF_NONE.contains(action)) {
        String what = action == Action.UNCHECKED ? "compared by size alone" : action.label();
        text.add(Units.count(summary.count(action)) + " " + what);
      }
    }
    return text.toString();
  }

  JsonObject toJson() {
    JsonObject json =
        new JsonObject()
            .put("copied", summary.copied())
            .put("updated", summary.updated())
            .put("skipped", summary.skipped());
    List<Action> counted =
        new ArrayList<>(
            List.of(
                Action.REPLACED, Action.FAILED, Action.DELETED, Action.VANISHED, Action.CHANGED));
    if (job.kind() == JobSpec.Kind.VERIFY) {
      counted.addAll(FINDINGS);
    }
    for (Action action : counted) {
      json.put(action.label(), summary.count(action));
    }
    return json.put("bytesSent", summary.bytesSent())
        .put("bytesCopied", summary.bytesCopied())
        .put("bytesResumed", summary.bytesResumed())
        .put("sourceRequests", summary.sourceRequests())
        .put("targetRequests", summary.targetRequests())
        .put("directoriesCreated", summary.count(Action.DIRECTORY_CREATED))
        .put("directoriesUpdated", summary.count(Action.DIRECTORY_UPDATED))
        .put("onlyInTarget", summary.onlyInTarget())
        .putCounts("verifiedBy", summary.verifiedBy())
        .put("dryRun", job.dryRun())
        .put("seconds", Math.round(seconds * 1000) / 1000.0);
  }
}
