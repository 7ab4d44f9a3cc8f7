package dev.barge.cli;

import dev.barge.core.Copy;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the user how a copy goes, and how it ended. */
final class CopyReport implements Copy.Listener, AutoCloseable {
  private final Console console;
  private final boolean dryRun;
  private final boolean verbose;
  private final boolean json;
  private final long startNanos = System.nanoTime();
  private @Nullable Supplier<Summary> counts;
  private @Nullable ProgressLine progress;

  CopyReport(Console console, boolean dryRun, boolean verbose, boolean json) {
    this.console = console;
    this.dryRun = dryRun;
    this.verbose = verbose;
    this.json = json;
  }

  /** Progress is shown from these counts once the job is placed. */
  void follow(Supplier<Summary> source) {
    counts = source;
  }

  @Override
  public void placed(String description) {
    console.message((dryRun ? "Dry run: would copy " : "Copying ") + description);
    if (counts != null) {
      progress = new ProgressLine(console, counts);
    }
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome instanceof Outcome.Failed failed) {
      StoreException reason = failed.reason();
      String elsewhere =
          reason.subject().equals(failed.source()) ? "" : "not copied: " + reason.subject() + ": ";
      console.error(failed.source() + ": " + elsewhere + reason.reason(), verbose ? reason : null);
    } else if (dryRun && !json && !(outcome instanceof Outcome.Skipped)) {
      console.print(action(outcome));
    } else if (verbose || (dryRun && !(outcome instanceof Outcome.Skipped))) {
      console.message(action(outcome));
    }
  }

  private static String action(Outcome outcome) {
    if (outcome instanceof Outcome.Copied copy) {
      String how =
          copy.verification() == Verification.NONE ? "" : " (" + label(copy.verification()) + ")";
      return (copy.replaced() ? "replace " : "copy ")
          + copy.source()
          + " -> "
          + copy.target()
          + how;
    }
    if (outcome instanceof Outcome.Skipped skip) {
      return "skip " + skip.source() + (skip.equal() ? " (equal)" : " (exists)");
    }
    return "mkdir " + ((Outcome.Created) outcome).target();
  }

  private static String label(Verification verification) {
    return verification.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  void summarise(Copy.Result result) {
    close();
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    Summary summary = result.summary();
    StoreException stoppedBy = result.stoppedBy();
    if (stoppedBy != null && stoppedBy.kind() == StoreException.Kind.CANCELLED) {
      console.message(
          "Interrupted. Run the same command again to copy the rest. The counts leave out files in flight.");
    } else if (stoppedBy != null) {
      console.error(
          stoppedBy.subject() + ": " + stoppedBy.reason() + " Not every file was tried.",
          verbose ? stoppedBy : null);
    }
    console.message(totals(summary, seconds));
    if (!summary.verifiedBy().isEmpty()) {
      List<String> ways = new ArrayList<>();
      summary
          .verifiedBy()
          .forEach((way, count) -> ways.add(Units.count(count) + " by " + label(way)));
      console.message("Verified: " + String.join(", ", ways) + ".");
    }
    if (summary.onlyInTarget() > 0) {
      console.message(
          "Only in the target, and left there: "
              + (summary.targetFullyListed() ? "" : "at least ")
              + Units.files(summary.onlyInTarget())
              + ".");
    }
    if (json) {
      printJson(result, seconds);
    }
  }

  private String totals(Summary summary, double seconds) {
    String files = Units.files(summary.copied()) + " (" + Units.bytes(summary.bytesCopied()) + ")";
    String rest =
        Units.count(summary.skipped()) + " skipped, " + Units.count(summary.failed()) + " failed.";
    if (dryRun) {
      return "Would copy " + files + "; " + rest;
    }
    String rate =
        summary.bytesCopied() == 0
            ? ""
            : " at " + Units.bytes((long) (summary.bytesCopied() / seconds)) + "/s";
    return "Copied " + files + " in " + Units.duration(seconds) + rate + "; " + rest;
  }

  private void printJson(Copy.Result result, double seconds) {
    Summary summary = result.summary();
    console.printJson(
        out -> {
          out.writeNumberField("copied", summary.copied());
          out.writeNumberField("skipped", summary.skipped());
          out.writeNumberField("failed", summary.failed());
          out.writeNumberField("deleted", 0);
          out.writeNumberField("bytesSent", summary.bytesSent());
          out.writeNumberField("bytesCopied", summary.bytesCopied());
          out.writeNumberField("directoriesCreated", summary.directoriesCreated());
          out.writeNumberField("onlyInTarget", summary.onlyInTarget());
          out.writeObjectFieldStart("verifiedBy");
          for (Map.Entry<Verification, Long> way : summary.verifiedBy().entrySet()) {
            out.writeNumberField(label(way.getKey()), way.getValue());
          }
          out.writeEndObject();
          out.writeBooleanField("complete", result.succeeded());
          out.writeBooleanField("dryRun", dryRun);
          out.writeNumberField("seconds", Math.round(seconds * 1000) / 1000.0);
        });
  }

  @Override
  public void close() {
    if (progress != null) {
      progress.close();
      progress = null;
    }
  }
}
