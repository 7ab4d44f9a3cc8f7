package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.browse.Listings;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;

/** {@code barge ls}. */
final class ListCommand {
  private static final int SIZE_COLUMNS = 14;
  private static final int TIME_COLUMNS = 20;

  private final CommonOptions options;
  private final Console console;
  private final boolean json;
  private boolean begun;
  private boolean incomplete;

  ListCommand(CommonOptions options, Console console) {
    this.options = options;
    this.console = console;
    this.json = options.json();
  }

  int run() throws StoreException {
    Location location = options.location(Objects.requireNonNull(options.operand()));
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
      console.error(e.getMessage() + " The listing is incomplete.", e);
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
    String time = entry.modifiedMillis() == 0 ? null : time(entry.modifiedMillis());
    if (json) {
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

  /** As {@code Instant} writes it, which is slow. */
  private static String time(long millis) {
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(millis, 1000), 0, ZoneOffset.UTC);
    return time + (time.getSecond() == 0 ? ":00Z" : "Z");
  }

  private static String padded(String text, int columns) {
    return " ".repeat(Math.max(0, columns - text.length())) + text;
  }
}
