package dev.barge.core.merge;

import dev.barge.core.Job;
import dev.barge.core.format.Codec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.NameList;
import dev.barge.core.list.Selection;
import dev.barge.core.list.Tree;
import dev.barge.core.plan.Placement;
import dev.barge.core.plan.Scope;
import dev.barge.core.run.Workplace;
import dev.barge.core.state.FileTable;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.transfer.Shaping;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a job that neither merges nor recompresses from harming a target that has merged files. */
public final class PlainJobs {
  private final Workplace workplace;

  /** Whether the target's listing may leave records out. */
  private final boolean narrow;

  private @Nullable Variants variants;

  /** The target has merged files. The job must go over it again as a {@link Reshaping}. */
  public static final class MergedTarget extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  PlainJobs(Workplace workplace, boolean narrow) {
    this.workplace = workplace;
    this.narrow = narrow;
  }

  public static PlainJobs on(Placement placement, Workplace workplace) {
    boolean narrow = false;
    for (Tree tree : placement.counterparts()) {
      narrow |=
          !tree.root().isDirectory()
              || tree.selection().bound() != null
              || !tree.selection().prefix().isEmpty();
    }
    return new PlainJobs(workplace, narrow);
  }

  /** What the target has under the job's names. Throws {@link MergedTarget} at the first record. */
  public Cursor counterparts(Placement placement, Lister lister, Scope scope, boolean deletes) {
    List<Tree> trees = new ArrayList<>();
    for (Tree tree : placement.counterparts()) {
      trees.add(
          tree.selection() == Selection.ALL
              ? tree
              : new Tree(tree.store(), tree.root(), tree.name(), new Widened(tree.selection())));
    }
    // All of a placement's counterparts have the same.
    Selection wanted =
        trees.isEmpty() ? Selection.ALL : placement.counterparts().get(0).selection();
    Variants items = new Variants(lister.open(trees));
    variants = items;
    return new Cursor() {
      @Override
      public void start() {
        items.start();
      }

      @Override
      public @Nullable Item next() throws StoreException {
        for (Item listed = items.next(); listed != null; listed = items.next()) {
          Item item = asSelected(listed, wanted);
          if (item == null) {
            continue;
          }
          if ((OwnNames.isRecord(item.name()) || (deletes && isMerged(item.store(), item.entry())))
              && !scope.sparesInTarget(item)) {
            throw new MergedTarget();
          }
          return item;
        }
        return null;
      }

      @Override
      public void close() {
        items.close();
      }
    };
  }

  /** Takes back what {@link Widened} has added, except records. */
  private static @Nullable Item asSelected(Item item, Selection wanted) throws StoreException {
    String name = item.name();
    try {
      if (name.endsWith("/") || name.isEmpty() || wanted.selects(name) || OwnNames.isRecord(name)) {
        return item;
      }
      return !item.entry().isFile() && wanted.mayContain(name + "/")
          ? new Item(name, item.entry(), item.store(), false)
          : null;
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }

  /** {@link #in}, and what the target itself tells a job that reads {@link #counterparts}. */
  public Shaping guarding(
      Placement placement,
      TargetNotes notes,
      Job.Kind kind,
      FileTable ledger,
      Consumer<String> notices) {
    Shaping noted = in(placement, notes, kind);
    SecondCopies secondCopies = new SecondCopies(workplace, ledger, notices);
    Map<String, List<Item>> suspects = new ConcurrentHashMap<>();
    return new Shaping() {
      private boolean searched;

      @Override
      public void planned(Item source) throws StoreException {
        if (!searched && new UnlistedRecords(placement, workplace).areNear(source.name())) {
          throw new MergedTarget();
        }
        searched = true;
        // A mirror deletes the other copy.
        if (variants != null && kind != Job.Kind.MIRROR && !OwnNames.isHidden(source.name())) {
          List<Item> others = variants.of(source.name());
          if (!others.isEmpty()) {
            suspects.put(source.name(), others);
          }
        }
      }

      @Override
      public void permit(Item source, @Nullable Entry existing) throws StoreException {
        List<Item> others = suspects.remove(source.name());
        noted.permit(source, existing);
        for (Item other : Objects.requireNonNullElse(others, List.<Item>of())) {
          secondCopies.refuse(source, other);
        }
      }
    };
  }

  private boolean isMerged(Store store, Entry file) throws StoreException {
    return narrow
        && file.isFile()
        && workplace.statIfPossible(store, OwnNames.recordOf(file.path())) != null;
  }

  /** Looks for what the listing would not have shown: a file's record, or its recompressed copy. */
  Shaping in(Placement placement, TargetNotes notes, Job.Kind kind) {
    Store target = placement.target();
    Traces traces = new Traces(placement, notes);
    // A mirror deletes the other copy.
    boolean wary = kind != Job.Kind.MIRROR && traces.showRecompressing();
    return (source, existing) -> {
      if (existing != null && isMerged(target, existing)) {
        throw wouldReplace(target.uri(existing.path()));
      }
      if (existing == null && wary) {
        String path = placement.directory() + source.name();
        for (Codec codec : traces.codecsBeside(path)) {
          refuseBeside(codec, source, target, path);
        }
      }
    };
  }

  private void refuseBeside(Codec codec, Item source, Store target, String path)
      throws StoreException {
    String subject = OwnNames.subjectOf(source.name()) == null ? null : OwnNames.subjectOf(path);
    String from = source.entry().path();
    String other = subject != null ? subject : codec.rename(path);
    String original = subject != null ? OwnNames.subjectOf(from) : codec.rename(from);
    if (other.equals(path)
        || original == null
        || Codec.of(other) != codec
        || (subject == null && OwnNames.isHidden(source.name()))
        || workplace.statFile(target, other) == null
        || (!original.equals(from) && workplace.statFile(source.store(), original) != null)) {
      return;
    }
    throw subject == null
        ? secondCopy(source, target.uri(other))
        : new StoreException(
            StoreException.Kind.CONFLICT,
            source.uri(),
            "is an index or a checksum, and would be wrong for "
                + target.uri(other)
                + ", which may have been recompressed. Delete it, or --exclude it.");
  }

  static StoreException secondCopy(Item source, String otherUri) {
    return new StoreException(
        StoreException.Kind.CONFLICT,
        source.uri(),
        "seems to be in the target already, as "
            + otherUri
            + ", and readers would see both. Run the whole job with the same --codec, remove that, or have mirror replace it.");
  }

  static StoreException wouldReplace(String uri) {
    return new StoreException(
        StoreException.Kind.CONFLICT,
        uri,
        "is a merged file or its record, and may be the only copy of what went into it, so it is not replaced. Rename the source, or move this away.");
  }

  /**
   * A selection, with the records and other files that its listing passes anyway. One that looks
   * names up passes none.
   */
  private record Widened(Selection selection) implements Selection {
    @Override
    public boolean selects(String name) {
      return (selection.bound() == null && !name.isEmpty() && !name.endsWith("/"))
          || selection.selects(name)
          || OwnNames.isRecord(name);
    }

    @Override
    public boolean mayContain(String directory) {
      return selection.mayContain(directory);
    }

    @Override
    public boolean covers(String directory) {
      return selection.covers(directory);
    }

    @Override
    public boolean topLevelOnly() {
      return selection.topLevelOnly();
    }

    @Override
    public @Nullable NameList bound() {
      return selection.bound();
    }

    @Override
    public String prefix() {
      return selection.prefix();
    }
  }
}
