package dev.barge.core.pass;

import dev.barge.core.report.Outcome;
import dev.barge.core.report.PartTimes;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The API's listener, as a session calls it. */
public record Callbacks(
    Started started,
    Consumer<Outcome> finished,
    Consumer<PartTimes> timed,
    BiConsumer<String, @Nullable String> submitted,
    Consumer<String> notice) {
  /** Hears that a pass was accepted. */
  public interface Started {
    void accept(String description, @Nullable Path stateDirectory, @Nullable String ledger);
  }
}
