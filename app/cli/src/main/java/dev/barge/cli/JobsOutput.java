package dev.barge.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.barge.cli.records.History;
import dev.barge.cli.records.JobFacts;
import dev.barge.cli.records.JobRecord;
import dev.barge.cli.records.Row;
import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What {@code barge jobs} prints, for people or for programs. */
final class JobsOutput {
  private static final List<String> COLUMNS =
      List.of("ID", "START", "STATE", "COMMAND", "COUNTS", "DESCRIPTION");

  private final Console console;
  private final boolean json;

  JobsOutput(Console console, boolean json) {
    this.console = console;
    this.json = json;
  }

  void list(List<History.Entry> entries) {
    if (json) {
      entries.forEach(entry -> console.printJson(out -> write(out, entry)));
      return;
    }
    List<List<String>> table = new ArrayList<>(List.of(COLUMNS));
    entries.forEach(entry -> table.add(cells(entry)));
    printAligned(table);
  }

  private static List<String> cells(History.Entry entry) {
    if (entry instanceof History.Unreadable bad) {
      return List.of(bad.id(), "-", bad.state(), "-", "-", bad.reason());
    }
    JobRecord job = (JobRecord) entry;
    return List.of(
        job.requireId(),
        JobFacts.localTime(job.heading().startMillis()),
        job.state().label(),
        job.heading().command(),
        JobFacts.briefCounts(job),
        job.heading().description());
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
      console.printJson(out -> write(out, job));
      return;
    }
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("Command:", job.heading().command() + " " + job.heading().description()));
    table.add(List.of("State:", job.state().label()));
    table.add(List.of("Counts:", JobFacts.briefCounts(job)));
    JobFacts.of(job).forEach((name, value) -> table.add(List.of(name + ":", value)));
    printAligned(table);
    if (job.summary().problems() > 0) {
      console.print("");
    }
  }

  void problem(Row row) {
    if (json) {
      console.printJson(row::writeTo);
    } else {
      String error = row.error() == null ? "" : ": " + row.error();
      console.print(row.action().label() + " " + row.subject() + error);
    }
  }

  void abandoned(JobRecord job, long removed) {
    console.message(
        "Abandoned job "
            + job.id()
            + ". Unfinished uploads and work files removed: "
            + Units.count(removed)
            + ". Finished files stay.");
    if (json) {
      console.printJson(
          out -> {
            write(out, job);
            out.writeNumberField("removed", removed);
          });
    }
  }

  private static void write(JsonGenerator out, History.Entry entry) throws IOException {
    out.writeStringField("id", entry.id());
    if (entry instanceof History.Unreadable bad) {
      out.writeStringField("state", bad.state());
      out.writeStringField("error", bad.reason());
      return;
    }
    JobRecord job = (JobRecord) entry;
    Summary summary = job.summary();
    out.writeStringField("state", job.state().label());
    out.writeStringField("start", Instant.ofEpochMilli(job.heading().startMillis()).toString());
    out.writeNumberField("seconds", job.seconds());
    out.writeStringField("command", job.heading().command());
    out.writeStringField("description", job.heading().description());
    out.writeStringField("ledger", job.heading().ledger());
    if (job.heading().application() != null) {
      out.writeStringField("application", job.heading().application());
    }
    out.writeStringField("error", job.stoppedBy());
    out.writeNumberField("found", summary.found());
    out.writeNumberField("bytesFound", summary.bytesFound());
    out.writeNumberField("bytesSent", summary.bytesSent());
    for (Map.Entry<Action, Long> total : JobFacts.totals(summary).entrySet()) {
      out.writeNumberField(total.getKey().label(), total.getValue());
    }
  }
}
