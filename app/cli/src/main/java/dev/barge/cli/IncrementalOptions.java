package dev.barge.cli;

import dev.barge.core.JobBuilder;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.snapshot.SnapshotOptions.Changes;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options for snapshots, for publishing with one rename, and for appending. */
final class IncrementalOptions {
  private static final List<Map.Entry<String, Changes>> DIFF_MODES =
      List.of(
          Map.entry("--compare-all", Changes.COMPARE_ALL),
          Map.entry("--trust-diff", Changes.TRUSTED),
          Map.entry("--only-diff", Changes.ONLY_REPORTED));

  private IncrementalOptions() {}

  static void read(CommonOptions options, JobBuilder job) throws StoreException {

    job.snapshot(snapshot(options))
        .atomic(options.isOn("--atomic"))
        .atomicDirectory(options.uri("--atomic-dir"))
        .append(options.isOn("--append"));
  }

  private static @Nullable SnapshotOptions snapshot(CommonOptions options) throws StoreException {
    String from = options.value("--from-snapshot");
    String to = options.value("--to-snapshot");
    String chosen = null;
    Changes changes = Changes.CHECKED;
    for (Map.Entry<String, Changes> mode : DIFF_MODES) {
      if (options.isOn(mode.getKey())) {
        if (chosen != null) {
          throw StoreException.invalid(
              chosen, "contradicts " + mode.getKey() + ". Give one of them.");
        }
        chosen = mode.getKey();
        changes = mode.getValue();
      }
    }
    if (from != null || to != null || options.isOn("--snapshot")) {
      return new SnapshotOptions(from, to, changes);
    }
    if (chosen != null) {
      throw StoreException.invalid(
          chosen, "needs --snapshot or --to-snapshot. Any other run compares everything.");
    }
    return null;
  }
}
