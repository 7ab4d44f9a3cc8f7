package dev.barge.cli;

import static dev.barge.cli.CommonOptions.flag;
import static dev.barge.cli.CommonOptions.valued;

import dev.barge.core.JobBuilder;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.snapshot.SnapshotOptions.Changes;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The options for snapshots, for publishing with one rename, and for appending. */
final class IncrementOptions {
  private static final List<Map.Entry<String, Changes>> WAYS =
      List.of(
          Map.entry("--compare-all", Changes.COMPARE_ALL),
          Map.entry("--trust-diff", Changes.TRUSTED),
          Map.entry("--only-diff", Changes.ONLY_REPORTED));

  private IncrementOptions() {}

  static void addTo(CommandSpec spec, String command) {
    if (command.equals("verify")) {
      spec.addOption(flag("Read SRC from the HDFS snapshot that was copied last.", "--snapshot"))
          .addOption(valued("--to-snapshot", "NAME", "Read SRC from this snapshot."));
      return;
    }
    for (OptionSpec option :
        List.of(
            flag(
                "Copy from a new HDFS snapshot, and only what changed since the last run's.",
                "--snapshot"),
            valued("--to-snapshot", "NAME", "The same, from this snapshot in place of a new one."),
            valued("--from-snapshot", "NAME", "The snapshot that DST holds."),
            flag("Compare all of the snapshot with all of DST.", "--compare-all"),
            flag(
                "Go by HDFS's report of changes even where Barge cannot check that it is enough.",
                "--trust-diff"),
            flag(
                "Apply the changes since --from-snapshot and no others, or refuse.",
                "--only-diff"))) {
      // A move takes them only to say why it cannot.
      spec.addOption(option.toBuilder().hidden(command.equals("mv")).build());
    }
    spec.addOption(flag("Publish a new DST with one rename, or not at all.", "--atomic"))
        .addOption(valued("--atomic-dir", "URI", "Where --atomic builds DST. Default: beside it."))
        .addOption(flag("Send only the tail of a file that has grown.", "--append"));
  }

  static void read(CommonOptions options, JobBuilder job) throws StoreException {
    String directory = options.value("--atomic-dir");
    job.snapshot(snapshot(options))
        .atomic(options.isOn("--atomic"))
        .atomicDirectory(directory == null ? null : CommonOptions.checked(directory))
        .append(options.isOn("--append"));
  }

  private static @Nullable SnapshotOptions snapshot(CommonOptions options) throws StoreException {
    String from = options.value("--from-snapshot");
    String to = options.value("--to-snapshot");
    String chosen = null;
    Changes changes = Changes.CHECKED;
    for (Map.Entry<String, Changes> way : WAYS) {
      if (options.isOn(way.getKey())) {
        if (chosen != null) {
          throw StoreException.invalid(
              chosen, "contradicts " + way.getKey() + ". Give one of them.");
        }
        chosen = way.getKey();
        changes = way.getValue();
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
