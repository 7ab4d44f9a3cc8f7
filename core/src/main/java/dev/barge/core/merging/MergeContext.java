package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Restart;
import dev.barge.core.merge.Merging;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.text.Digest;
import dev.barge.store.Checksum;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one walk of a job that merges or recompresses share.
 *
 * @param outcomes is given every outcome
 */
public record MergeContext(
    JobSpec job,
    Placement placement,
    Coverage coverage,
    TaskGroup tasks,
    Lister lister,
    Restart restart,
    Progress progress,
    TargetNotes notes,
    Layout layout,
    Ledger ledger,
    Consumer<Outcome> outcomes,
    Consumer<String> notices) {

  private static final Pattern SNAPSHOT = Pattern.compile("(?<![^/])\\.snapshot/[^/]+/");

  /** The same, for a look that is no part of the job's progress. */
  MergeContext uncounted() {
    return new MergeContext(
        job,
        placement,
        coverage,
        tasks,
        lister,
        restart,
        new Progress(),
        notes,
        layout,
        ledger,
        outcomes,
        notices);
  }

  Store target() {
    return placement.target();
  }

  String path(String name) {
    return MergeNames.isAbove(name)
        ? name.substring(MergeNames.ABOVE.length())
        : placement.directory() + name;
  }

  String uri(String name) {
    return target().uri(path(name));
  }

  @Nullable Merging merging() {
    return job.transforms().merging();
  }

  @Nullable Codec codec() {
    return job.transforms().codec();
  }

  /** Whether the job merges, and is not told that every line is a row. */
  boolean doubtsHeaders() {
    Merging merging = merging();
    return merging != null && !merging.headless();
  }

  boolean is(JobSpec.Kind kind) {
    return job.kind() == kind;
  }

  /** The name of a path in the target's store, or null if it is not below the target. */
  @Nullable String nameOf(String path) {
    return path.startsWith(placement.directory())
        ? path.substring(placement.directory().length())
        : null;
  }

  /** Stands for where a source file is, so that another's of its name is not taken for it. */
  static String origin(Item file) {
    return origin(file.store(), file.entry().path());
  }

  static String origin(Store store, String path) {
    String live = SNAPSHOT.matcher(path).replaceFirst("");
    return Digest.of(List.of(store.identity(), live)).substring(0, 16);
  }

  /** Has the target say what the job is about to do to it. */
  void mark(String word) throws StoreException {
    if (!job.dryRun()) {
      layout.mark(word, ledger.owner());
    }
  }

  /** Reports a source file, whose content is or should be in the target's file of this name. */
  void report(
      Action action, Item file, String output, Verification how, @Nullable Checksum content) {
    progress.done(file.entry().size());
    outcomes.accept(
        Outcome.of(action, file.name(), file.uri(), uri(output), file.entry().size())
            .verified(how, content));
  }

  /** Fails a source file, unless it already has an outcome. */
  void fail(Catalog catalog, Item file, Exception failure) {
    if (catalog.settle(file.name(), Catalog.Fate.FAILED)) {
      progress.done(file.entry().size());
      outcomes.accept(
          Outcome.failure(
              file.name(),
              file.uri(),
              "",
              file.entry().size(),
              StoreException.explaining(file.uri(), failure)));
    }
  }

  /**
   * Fails a source file that a writer has open. Its record would be of a part, and once a move has
   * taken the other inputs, the rest could not follow.
   */
  boolean failIfOpen(Catalog catalog, Item file, long listedNanos) throws StoreException {
    boolean open =
        file.entry().isOpen() || tasks.isBeingWritten(file.store(), file.entry(), listedNanos);
    if (open) {
      fail(
          catalog,
          file,
          StoreException.changed(file.uri(), "is open for writing. Run again once it is closed."));
    }
    return open;
  }

  static String files(long count) {
    return count + (count == 1 ? " file" : " files");
  }
}
