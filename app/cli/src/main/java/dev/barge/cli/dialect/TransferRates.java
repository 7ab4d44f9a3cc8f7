package dev.barge.cli.dialect;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.report.PartTimes;
import dev.barge.core.state.StateDirectory;
import dev.barge.history.records.History;
import dev.barge.history.records.JobDetails;
import dev.barge.history.records.PartRows;
import dev.barge.history.text.Units;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The CSV of odcp's get-transfer-rates.sh. */
final class TransferRates {
  private static final String HEADER =
      "Action,Speed [MBps],Start time,End time,Duration [s],Size [B]";

  private TransferRates() {}

  static int run(List<String> arguments, Console console, Map<String, String> environment)
      throws StoreException {
    Syntax syntax =
        new Syntax("transfer-rates", "[OPTIONS] JOB_OR_APPLICATION_ID")
            .withPaths(/* afterOptions= */ false)
            .option("--state-dir DIR", "Where the job's record is kept.")
            .option("--explain", "Print the Barge command that gives the same times.")
            .option("--help, -h", "Show this help.");
    ParsedOptions words = syntax.parse(arguments);
    if (words.has("help")) {
      syntax.help().forEach(console::print);
      return ExitCode.DONE;
    }
    if (words.paths().size() != 1) {
      throw StoreException.invalid(
          "transfer-rates", "takes the id of one job or application. See barge jobs.");
    }
    String state = words.value("state-dir");
    if (words.has("explain")) {
      List<String> jobs = new ArrayList<>(List.of("jobs", "--parts", words.paths().get(0)));
      if (state != null) {
        jobs.add("--state-dir=" + state);
      }
      console.print(NativeCommand.forShell(jobs, Map.of(), console.secrets()));
      return ExitCode.DONE;
    }
    Settings settings = new Settings(Map.of(), Map.of(), environment, console.secrets());
    History history =
        new History(
            StateDirectory.find(state == null ? null : Path.of(state).toAbsolutePath(), settings));
    String id = history.read(history.find(words.paths().get(0))).requireId();
    console.print(HEADER);
    long parts = history.readParts(id, part -> print(part, console));
    if (parts == 0) {
      console.message(
          "No parts are recorded. Jobs keep them with odcp, on a cluster, or with --record-parts.");
    } else if (parts == PartRows.MAX_ROWS) {
      console.message("Only the first " + Units.count(parts) + " parts are recorded.");
    }

    return ExitCode.DONE;
  }

  private static void print(PartTimes part, Console console) {
    String read = action(part.source(), "Read from ", "Download from ");
    String write = action(part.target(), "Write to ", "Upload to ");
    console.print(row(read, part.readStart(), part.readEnd(), part.length()));
    console.print(row(write, part.writeStart(), part.writeEnd(), part.length()));
  }

  /** To the original, OSS is any object store. */
  private static String action(String uri, String inFileSystem, String elsewhere) {
    if (uri.startsWith("/")) {
      return inFileSystem + "disk";
    }
    if (uri.matches("(?s)((s?web)?hdfs|viewfs|har):.*")) {
      return inFileSystem + "HDFS";
    }
    return elsewhere + (uri.startsWith("http") ? "HTTP" : "OSS");
  }

  private static String row(String action, long startMillis, long endMillis, long bytes) {
    // The clock cannot tell less.
    double seconds = Math.max(1, endMillis - startMillis) / 1000.0;
    return String.format(
        Locale.ROOT,
        "%s,%.3f,%s,%s,%.3f,%d",
        action,
        bytes / (double) (1 << 20) / seconds,
        JobDetails.localTime(startMillis),
        JobDetails.localTime(endMillis),
        seconds,
        bytes);
  }
}
