package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.core.report.Summary;
import dev.barge.history.records.History;
import dev.barge.history.records.JobDetails;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import dev.barge.history.text.JsonObject;
import dev.barge.history.text.Units;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What {@code barge jobs} prints, for people or for programs. */
record JobsOutput(Console console, boolean json) {
  private static final List<String> COLUMNS =
      List.of("ID", "START", "STATE", "COMMAND", "COUNTS", "DESCRIPTION");

  void list(List<History.Entry> entries, Path state) {
    if (entries.isEmpty()) {
      console.message("No jobs are recorded in " + state + ".");
    } else if (json) {
      entries.forEach(entry -> console.printJson(toJson(entry)));
    } else {
      printAligned(
          Stream.concat(Stream.of(COLUMNS), entries.stream().map(JobsOutput::cells)).toList());
    }
  }

  private static List<String> cells(History.Entry entry) {
    if (entry instanceof History.Unreadable bad) {
      return List.of(bad.id(), "-", bad.state(), "-", "-", bad.reason());
    }
    JobRecord job = (JobRecord) entry;
    return List.of(
        job.requireId(),
        JobDetails.localTime(job.header().startMillis()),
        job.state().label(),
        job.header().command(),
        JobDetails.briefCounts(job),
        job.header().description());
  }

  private void printAligned(List<List<String>> table) {
    int[] widths = new int[table.get(0).size() - 1];
    for (List<String> row : table) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (List<String> row : table) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      console.print(line.append(row.get(widths.length)).toString());
    }
  }

  void details(JobRecord job) {
    if (json) {
      console.printJson(toJson(job));
      return;
    }
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Command:", job.header().command() + " " + job.header().description()));
    table.add(List.of("State:", job.state().label()));
    table.add(List.of("Counts:", JobDetails.briefCounts(job)));
    JobDetails.of(job).forEach((name, value) -> table.add(List.of(name + ":", value)));
    printAligned(table);
    if (job.summary().problems() > 0) {
      console.print("");
    }
  }

  void problem(Row row) {
    if (json) {
      console.printJson(row.toJson());
    } else {
      String error = row.error() == null ? "" : ": " + row.error();
      console.print(row.action().label() + " " + row.subject() + error);
    }
  }

  void abandoned(JobRecord job, long removed) {
    console.message(
        "Abandoned job %s. Unfinished uploads and work files removed: %s. Finished files stay."
            .formatted(job.id(), Units.count(removed)));
    if (json) {
      console.printJson(toJson(job).put("removed", removed));
    }
  }

  private static JsonObject toJson(History.Entry entry) {
    JsonObject json = new JsonObject().put("id", entry.id());
    if (entry instanceof History.Unreadable bad) {
      return json.put("state", bad.state()).put("error", bad.reason());
    }
    JobRecord job = (JobRecord) entry;
    Summary summary = job.summary();
    json.put("state", job.state().label())
        .put("start", Instant.ofEpochMilli(job.header().startMillis()).toString())
        .put("seconds", job.seconds())
        .put("command", job.header().command())
        .put("description", job.header().description())
        .put("ledger", job.header().ledger())
        .putUnlessNull("application", job.header().application())
        .put("error", job.stoppedBy())
        .put("found", summary.found())
        .put("bytesFound", summary.bytesFound())
        .put("bytesSent", summary.bytesSent());
    JobDetails.totals(summary).forEach((action, count) -> json.put(action.label(), count));
    return json;
  }
}
