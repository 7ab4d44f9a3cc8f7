package dev.barge.cli.dialect;

import dev.barge.core.browse.Browser;
import dev.barge.core.list.Stores;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DistCp's {@code -diff} and {@code -rdiff}. */
record DistCpSnapshots(String held, String wanted, boolean backwards, Stores.Lookup target) {
  static @Nullable DistCpSnapshots of(ParsedOptions words, DistCpPlacement placement)
      throws StoreException {
    boolean backwards = words.isGiven("rdiff");
    String option = backwards ? "rdiff" : "diff";
    if (!words.isGiven(option)) {
      return null;
    }
    if (!placement.isOneDirectory()) {
      throw words.invalid(option, "takes one source directory.");
    }
    HadoopPaths.Found source = placement.sources().get(0);
    Stores.Lookup target = placement.target();
    List<String> names = words.values(option);
    if (source.store().identity().equals(target.store().identity())
        && source.entry().path().equals(Names.asDirectory(target.path()))) {
      throw words.invalid(
          option,
          "cannot change a directory from its own snapshot, since Barge never writes into a source. Copy .snapshot/"
              + names.get(1)
              + " to a new directory.");
    }
    return new DistCpSnapshots(names.get(0), names.get(1), backwards, target);
  }

  void addTo(NativeCommand command, Invocation call, String source) throws StoreException {
    if (backwards) {
      // The changes to undo are the target's, of which the source's snapshots say nothing.
      command
          .with("--to-snapshot", wanted)
          .flag("--compare-all")
          .withEach(
              "--exclude", TargetOnlyPaths.globs(call, call.location(source), target, wanted));
    } else {
      command.with("--from-snapshot", held).with("--to-snapshot", wanted).flag("--only-diff");
    }
  }

  /** All that the job may delete or replace is then safe in a snapshot. */
  void requireTargetUnchanged(Browser stores) throws StoreException {
    String uri = target.location().toString();
    String problem;
    try {
      problem =
          stores.isUnchangedSince(target, held)
              ? null
              : "has changed since its snapshot " + held + ", or has none of that name.";
    } catch (StoreException e) {
      e.throwUnlessAnswer();
      problem = "cannot be compared with its snapshot " + held + ": " + e.reason();
    }
    if (problem != null) {
      throw new ExitCodeException(
          DistCp.OTHER_ERROR,
          uri,
          problem
              + " If an earlier run was cut short, finish with the command that --explain prints.");
    }
  }
}
