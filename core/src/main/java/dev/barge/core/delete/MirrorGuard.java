package dev.barge.core.delete;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Restart;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.TargetView;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.select.IdleExcludes;
import dev.barge.core.state.Fact;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.text.FileTally;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a mirror may delete. What it needs to know of the two sides it lists for itself,
 * and only as far as the answer takes. So the verdict is the same if the run was narrowed, and a
 * run that deletes little pays nothing.
 */
public final class MirrorGuard {
  private static final int FEW_FILES = 50;
  private static final long FEW_BYTES = 1L << 30;
  private static final int NAMES_SHOWN = 3;
  private static final String BARGES_OWN = ".barge-";

  /** An exclude with which a mirror has been allowed to delete. */
  private static final Fact<Boolean> EXCLUDE = Fact.flag("EXCLUDE");

  private final JobSpec job;
  private final Placement placement;
  private final Coverage coverage;
  private final Lister lister;
  private final Ledger ledger;
  private final MovedFiles moved;
  private final boolean narrowed;
  private final AddedFiles additions;
  private final Loss earlier;

  /** Source files that may have no copy, though they are not among the additions. */
  private final LongAdder unwrittenFiles = new LongAdder();

  private final LongAdder unwrittenBytes = new LongAdder();
  private @Nullable Boolean foreseenToPass;

  /** The files that would go. */
  public static final class Loss {
    private final List<String> names = new ArrayList<>();
    private final List<String> foreignNames = new ArrayList<>();
    private long files;
    private long bytes;

    /** Those that this pair never copied. */
    private long foreign;

    private final MergedInputs inputs;

    public Loss() {
      this(MergedInputs.NONE);
    }

    Loss(MergedInputs inputs) {
      this.inputs = inputs;
    }

    private void add(Loss more) {
      files += more.files;
      bytes += more.bytes;
      foreign += more.foreign;
      more.names.forEach(name -> sample(names, name));
      more.foreignNames.forEach(name -> sample(foreignNames, name));
    }

    /** Whether the target's merged files count as their inputs. */
    boolean isOfInputs() {
      return inputs != MergedInputs.NONE;
    }

    boolean isEmpty() {
      return files == 0;
    }
  }

  /**
   * Guards one run.
   *
   * @param narrowed whether the placement has only some of the job's names
   * @param earlier what passes over other names have deleted, which counts against this one too
   */
  public MirrorGuard(
      JobSpec job,
      Placement placement,
      Coverage coverage,
      Lister lister,
      MovedFiles moved,
      boolean narrowed,
      Loss earlier) {
    this.earlier = earlier;
    this.job = job;
    this.placement = placement;
    this.coverage = coverage;
    this.lister = lister;
    this.ledger = moved.ledger();
    this.moved = moved;
    this.narrowed = narrowed;
    this.additions = new AddedFiles(ledger, job.filter());
  }

  /** Hears of each copy's outcome, from any thread. */
  public void saw(Outcome outcome) {
    Action action = outcome.action();
    boolean writes = action == Action.COPIED || action == Action.REPLACED;
    if (writes && !job.dryRun() && placement.existing() != null) {
      additions.add(outcome);
    } else if (action == Action.COPIED || action.isProblem()) {
      unwrittenFiles.increment();
      unwrittenBytes.add(outcome.size());
    }
  }

  /** Whether a move has put this file in the target, which may make it the only copy. */
  public boolean wasMoved(Item file) throws StoreException {
    return moved.holdsAt(file.name(), file.entry().path());
  }

  void count(Item file, Loss loss) {
    loss.files++;
    loss.bytes += file.entry().size();
    sample(loss.names, file.name());
    if (loss.inputs.includes(file) ? loss.inputs.isForeign(file) : !wasCopied(file)) {
      loss.foreign++;
      sample(loss.foreignNames, file.name());
    }
  }

  /** A row of another version is of a copy that someone else has replaced. */
  private boolean wasCopied(Item file) {
    IndexRow known = ledger.index().at(file.name());
    return known != null && known.isOfTarget(file.entry());
  }

  private static void sample(List<String> names, String name) {
    if (names.size() < NAMES_SHOWN) {
      names.add(name);
    }
  }

  /** Why nothing may be deleted, or null, which is then put on record. */
  @Nullable StoreException judge(Loss loss) throws StoreException {
    Loss total = new Loss(loss.inputs);
    total.add(loss);
    if (!loss.isEmpty()) {
      total.add(earlier);
    }
    // Renames that were let through have made the target smaller than it was.
    StoreException refusal =
        job.deleting().guarded() && Boolean.TRUE.equals(foreseenToPass) ? null : refusal(total);
    if (refusal == null) {
      earlier.add(loss);
      additions.forget();
      // A look at a few names, none of them in doubt, has not put the excludes to the test.
      if (!narrowed || loss.foreign > 0) {
        newExcludes().forEach(exclude -> ledger.journal().putSoon(EXCLUDE, exclude, true));
      }
    }
    return refusal;
  }

  /**
   * Whether the run is going to be allowed to delete, for one that takes files from their names
   * before it has listed everything. Its source must be a snapshot.
   */
  public synchronized boolean willPass() {
    if (foreseenToPass == null) {
      try {
        foreseenToPass =
            (!job.deleting().guarded() && job.deleting().max() == Long.MAX_VALUE)
                || refusal(foresee()) == null;
      } catch (StoreException e) {
        // The run's own listings tell what is wrong.
        foreseenToPass = false;
      }
    }
    return foreseenToPass;
  }

  private Loss foresee() throws StoreException {
    Loss loss = new Loss();
    try (Cursor source = lister.open(placement.sources());
        Lookahead copies = new Lookahead(lister.open(placement.counterparts()))) {
      TargetView target =
          new TargetView(
              copies,
              item -> {
                if (isAtStake(item)) {
                  count(item, loss);
                }
              });
      for (Item item = source.next(); item != null; item = source.next()) {
        target.at(item.name());
      }
      target.drain(new Restart());
    }
    return loss;
  }

  private boolean isAtStake(Item item) throws StoreException {
    return isFile(item) && coverage.coversInTarget(item) && !wasMoved(item);
  }

  static boolean isFile(Item item) {
    return !item.name().endsWith("/") && item.isLeaf();
  }

  private @Nullable StoreException refusal(Loss loss) throws StoreException {
    JobSpec.Deleting options = job.deleting();
    if (!options.guarded()) {
      return loss.files <= options.max()
          ? null
          : StoreException.invalid(
              "--max-delete",
              "allows %d, and %s only in the target, such as %s. If that is meant, give it %d."
                  .formatted(
                      options.max(),
                      FileTally.files(loss.files) + (loss.files == 1 ? " is" : " are"),
                      String.join(", ", loss.names),
                      loss.files));
    }
    String reason = loss.foreign > 0 ? idleExclude(loss) : null;
    if (reason == null
        && (loss.files >= FEW_FILES || loss.bytes >= FEW_BYTES)
        && !(options.allowEmptySource() && isSourceEmpty())) {
      reason = majority(loss);
    }
    return reason == null
        ? null
        : StoreException.invalid(
            placement.target().uri(placement.directory()),
            reason + " If that is meant, add --max-delete=" + loss.files + ".");
  }

  private @Nullable String majority(Loss loss) throws StoreException {
    long files = (job.dryRun() ? 0 : earlier.files) - additions.files();
    long bytes = (job.dryRun() ? 0 : earlier.bytes) - additions.bytes();
    List<Tree> trees = List.of(target(Selection.ALL));
    if (loss.isOfInputs()) {
      // The target's listing does not show inputs, and those that stay are the source's.
      files += loss.files - unwrittenFiles.sum();
      bytes += loss.bytes - unwrittenBytes.sum();
      trees = sources(Selection.ALL);
    }
    for (Tree tree : trees) {
      try (Cursor items = lister.openUnchecked(tree)) {
        for (Item item = items.next(); item != null; item = items.next()) {
          if ((loss.isOfInputs() ? isFile(item) && coverage.takesFromSource(item) : isAtStake(item))
              && !Names.last(item.name()).startsWith(BARGES_OWN)) {
            files++;
            bytes += item.entry().size();
            if (isAtMostHalf(loss, files, bytes)) {
              return null;
            }
          }
        }
      }
    }
    long before = Math.max(loss.files, files);
    boolean foreign = 2 * loss.foreign > before;
    return "would lose %d of its %s, %s, such as %s. Check SRC and DST."
        .formatted(
            loss.files,
            FileTally.files(before),
            foreign
                ? loss.foreign + " of them not known as copies from this source"
                : "with over half of its bytes",
            String.join(", ", foreign ? loss.foreignNames : loss.names));
  }

  private static boolean isAtMostHalf(Loss loss, long files, long bytes) {
    return 2 * loss.foreign <= Math.max(0, files)
        && (2 * loss.files <= files || 2 * loss.bytes <= Math.max(0, bytes));
  }

  private @Nullable String idleExclude(Loss loss) throws StoreException {
    IdleExcludes idle = new IdleExcludes(newExcludes());
    List<Tree> sides = new ArrayList<>(placement.sources());
    sides.add(target(Selection.ALL));
    Selection watching = idle.on(sides);
    List<Tree> trees = new ArrayList<>(List.of(target(watching)));
    trees.addAll(sources(watching));
    for (Tree tree : trees) {
      if (!idle.isEmpty()) {
        lister.hasAny(tree, item -> idle.isEmpty());
      }
    }
    List<String> left = idle.soFar();
    return left.isEmpty()
        ? null
        : "would lose %s, %d of them not known as copies from this source, such as %s. The new %s%s matched no name, and may be mistyped."
            .formatted(
                FileTally.files(loss.files),
                loss.foreign,
                String.join(", ", loss.foreignNames),
                left.get(0),
                left.size() == 1 ? "" : ", like " + (left.size() - 1) + " more,");
  }

  private List<String> newExcludes() {
    return job.filter().excludes().stream()
        .filter(exclude -> !ledger.journal().has(EXCLUDE, exclude))
        .toList();
  }

  private boolean isSourceEmpty() throws StoreException {
    for (Tree source : sources(Selection.ALL)) {
      if (lister.hasAny(source, item -> isFile(item) && coverage.isUsersFile(item))) {
        return false;
      }
    }
    return true;
  }

  /** All of the sources that the job is about, even if this run is narrowed. */
  private List<Tree> sources(Selection first) {
    return placement.sources().stream()
        .map(tree -> job.filter().applyTo(tree.selecting(first)))
        .toList();
  }

  /** The same of the target. */
  private Tree target(Selection first) {
    String directory = placement.directory();
    Selection filtered = job.filter().inTarget(placement.sources(), placement.target(), directory);
    return Tree.below(placement.target(), directory, first.and(filtered));
  }
}
