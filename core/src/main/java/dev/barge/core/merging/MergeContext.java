package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Restart;
import dev.barge.core.merge.Merging;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.text.Digest;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one walk share that make, or look out for, merged and recompressed files.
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

  void report(Outcome outcome) {
    outcomes.accept(outcome);
  }

  void tell(String sentence) {
    notices.accept(sentence);
  }

  /** The file that the target has under this name now, which must be there. */
  Item requireFile(String name) throws StoreException {
    Entry file = tasks.statFile(target(), path(name));
    if (file == null) {
      throw StoreException.vanished(uri(name));
    }
    return new Item(name, file, target());
  }

  boolean wasMoved(Item file) throws StoreException {
    return new MovedFiles(ledger, notes).holdsAt(file.name(), file.entry().path());
  }

  /** Whether the index knows a file in the target as one that was copied as it is. */
  boolean isPlainCopy(Item file) {
    IndexRow known = ledger.index().at(file.name());
    return known != null && known.isOfTarget(file.entry()) && known.transform().isEmpty();
  }
}
