package dev.barge.cli;

import dev.barge.core.browse.Listings;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** {@code barge ls}. */
final class ListCommand {
  private static final int SIZE_COLUMNS = 14;
  private static final int TIME_COLUMNS = 20;

  private final ParseResult parsed;
  private final CommonOptions options;
  private final Console console;
  private boolean begun;
  private boolean incomplete;

  ListCommand(ParseResult parsed, CommonOptions options, Console console) {
    this.parsed = parsed;
    this.options = options;
    this.console = console;
  }

  static CommandSpec spec() {
    CommandSpec spec = Cli.command("ls", "List a file, a directory or the matches of a glob.");
    spec.addPositional(
            PositionalParamSpec.builder()
                .type(String.class)
                .index("0")
                .required(true)
                .paramLabel("URI")
                .description("hdfs://HOST:PORT/PATH, s3://BUCKET/KEY or a local path.")
                .build())
        .addOption(CommonOptions.flag("List everything below it too.", "-R", "--recursive"));
    return CommonOptions.addTo(spec, "Print one JSON object a line.");
  }

  int run() throws StoreException {
    Location location = options.location(parsed.matchedPositionalValue(0, ""));
    try {
      Listings.list(
          location,
          options.isOn("--recursive"),
          options.settings(Map.of()),
          options.tuning(),
          this::show);
    } catch (StoreException e) {
      if (!begun) {
        throw e;
      }
      console.error(
          e.subject() + ": " + e.reason() + " The listing is incomplete.",
          options.verbose() ? e : null);
      incomplete = true;
    }
    return incomplete ? ExitCode.FAILED : ExitCode.DONE;
  }

  private boolean show(String name, Entry entry) {
    begun = true;
    if (entry.problem() != null && name.endsWith("/")) {
      console.error(name + ": " + entry.problem(), null);
      incomplete = true;
      return true;
    }
    String type = entry.isFile() ? "file" : entry.isDirectory() ? "directory" : "other";
    String time =
        entry.modifiedMillis() == 0
            ? null
            : Instant.ofEpochSecond(Math.floorDiv(entry.modifiedMillis(), 1000)).toString();
    if (options.json()) {
      console.printJson(
          new JsonObject()
              .put("name", name)
              .put("type", type)
              .put("size", entry.size())
              .put("modified", time));
    } else {
      String size = entry.isFile() ? Long.toString(entry.size()) : "-";
      console.print(
          padded(size, SIZE_COLUMNS)
              + "  "
              + padded(time == null ? "-" : time, TIME_COLUMNS)
              + "  "
              + name);
    }
    // As when the output is piped to head.
    return !console.outputFailed();
  }

  private static String padded(String text, int columns) {
    return " ".repeat(Math.max(0, columns - text.length())) + text;
  }
}
