package dev.barge.core.delete;

import dev.barge.core.execute.CommitOrder;
import dev.barge.core.format.Codec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.SortedEntries;
import dev.barge.core.list.SortedItems;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Coverage;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.Fact;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.Ledger;
import dev.barge.core.text.FileTally;
import dev.barge.store.BoundedCache;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A listing misses a file that is renamed from ahead of it to behind it, and the file's copy then
 * looks stale. So the source is listed again before anything is deleted, and a copy stays if a file
 * that the run did not see may be its source.
 */
public final class RenameCheck implements AutoCloseable {
  /** Unseen files are held in memory. */
  private static final int MAX_UNSEEN = 100_000;

  /** With more, a copy is compared only with those of its name, size or version. */
  private static final int FEW_UNSEEN = 1000;

  /** Of the files that are gone, so many of one size and time are looked for under new names. */
  private static final int FEW_ALIKE = 8;

  private static final int HEAD_BYTES = 64 * 1024;

  /** For a copy that a mirror did not delete: the name that its source may have been given. */
  private static final Fact<String> RENAMED = Fact.text("RENAMED");

  private final List<Tree> sources;
  private final Coverage coverage;
  private final TaskGroup tasks;
  private final Lister lister;
  private final Ledger ledger;
  private final CommitOrder commitOrder;
  private final SortedEntries seen = new SortedEntries();
  private final List<Item> unseen = new ArrayList<>();

  /** Those that were there before the run, under other names. */
  private final List<Item> renamed = new ArrayList<>();

  private final Map<String, List<Item>> unseenByTrait = new HashMap<>();
  private final BoundedCache<String, Integer> heads = new BoundedCache<>(2 * MAX_UNSEEN);
  private final AtomicBoolean anyHeld = new AtomicBoolean();
  private final long startMillis = System.currentTimeMillis();

  /** Make it before the sources are first listed. */
  public RenameCheck(
      List<Tree> sources,
      Coverage coverage,
      TaskGroup tasks,
      Lister lister,
      Ledger ledger,
      CommitOrder commitOrder) {
    this.commitOrder = commitOrder;
    this.sources = sources;
    this.coverage = coverage;
    this.tasks = tasks;
    this.lister = lister;
    this.ledger = ledger;
  }

  /** Takes an item of the first listing. */
  void saw(Item item) throws StoreException {
    if (item.entry().isFile()) {
      seen.addAll(List.of(item.entry().at(item.name())));
    }
  }

  /** Lists the sources again. If this throws, nothing may be deleted. */
  void take() throws StoreException {
    Map<String, List<Entry>> vanished = new HashMap<>();
    try (Cursor items = lister.open(sources);
        SortedItems stayed = new SortedItems()) {
      Entry first = seen.next();
      for (Item item = items.next(); item != null; item = items.next()) {
        for (; first != null && Names.compare(first.path(), item.name()) < 0; first = seen.next()) {
          addVanished(first, vanished);
        }
        Entry before = null;
        if (first != null && first.path().equals(item.name())) {
          before = first;
          first = seen.next();
        }
        Entry entry = item.entry();
        if (item.isUnlisted() && !item.isMissing() && coverage.takesFromSource(item)) {
          throw item.failure();
        }
        if (!entry.isFile() || item.isFolderMarker() || !coverage.takesFromSource(item)) {
          continue;
        }
        if (before == null || !before.version().equals(entry.version())) {
          addUnseen(item);
          if (before == null && isOld(item)) {
            renamed.add(item);
          }
        } else if (item.store().traits().realDirectories()) {
          stayed.add("", item);
        }
      }
      for (; first != null; first = seen.next()) {
        addVanished(first, vanished);
      }
      if (!vanished.isEmpty()) {
        findListedTwice(stayed, vanished);
      }
    }
  }

  private static void addVanished(Entry file, Map<String, List<Entry>> vanished) {
    if (vanished.size() < MAX_UNSEEN) {
      List<Entry> alike = vanished.computeIfAbsent(sizeAndTime(file), key -> new ArrayList<>(1));
      if (alike.size() < FEW_ALIKE) {
        alike.add(file);
      }
    }
  }

  /** A file that is renamed from behind a listing to ahead of it gets a copy under each name. */
  private void findListedTwice(SortedItems stayed, Map<String, List<Entry>> vanished)
      throws StoreException {
    for (SortedItems.Keyed next = stayed.next();
        next != null && renamed.size() < MAX_UNSEEN;
        next = stayed.next()) {
      Item file = next.item();
      if (vanished.getOrDefault(sizeAndTime(file.entry()), List.of()).stream()
          .anyMatch(old -> FileIds.isSameFile(file.store(), old.version(), file.entry()))) {
        renamed.add(file);
      }
    }
  }

  private static String sizeAndTime(Entry file) {
    return file.size() + " " + file.modifiedMillis();
  }

  private void addUnseen(Item file) throws StoreException {
    if (unseen.size() == MAX_UNSEEN) {
      throw changed("gained over " + MAX_UNSEEN + " files during the run, perhaps by a rename.");
    }
    unseen.add(file);
    traits(file, file.entry().version())
        .forEach(
            trait -> unseenByTrait.computeIfAbsent(trait, key -> new ArrayList<>(1)).add(file));
  }

  private StoreException changed(String reason) {
    return StoreException.changed(sources.get(0).uri(), reason + " Run again.");
  }

  private static Stream<String> traits(Item file, @Nullable String version) {
    return Stream.of("version " + version, "name " + stem(file), "size " + file.entry().size());
  }

  private static String stem(Item file) {
    return Codec.stem(Names.last(file.name()));
  }

  /** Whether a renamed file can be told from a new one, even if it has no copy. */
  boolean showsRenames() {
    return sources.stream().anyMatch(tree -> tree.store().traits().realDirectories());
  }

  boolean foundAny() {
    return !unseen.isEmpty();
  }

  /** Throws if the copy must stay. Any thread may ask. */
  void requireStale(Item copy, boolean merged) throws StoreException {
    // Once the file in doubt is copied, look-alikes that keep arriving hold nothing up.
    String earlier = ledger.index().get(RENAMED, copy.name());
    if (earlier != null && ledger.index().at(earlier) != null) {
      return;
    }
    IndexRow known = ledger.index().at(copy.name());
    String version =
        known == null || known.sourceVersion().equals(IndexRow.UNKNOWN)
            ? null
            : known.sourceVersion();
    Stream<Item> candidates =
        unseen.size() <= FEW_UNSEEN
            ? unseen.stream()
            : traits(copy, version)
                .flatMap(trait -> unseenByTrait.getOrDefault(trait, List.of()).stream());
    Item file =
        candidates.filter(one -> mayBe(one, copy, version, merged)).findFirst().orElse(null);
    if (file == null) {
      return;
    }
    ledger.index().putSoon(RENAMED, copy.name(), file.name());
    if (!anyHeld.getAndSet(true)) {
      // Or a run of the failures alone would delete the copy, and not make the new one.
      unseen.forEach(one -> ledger.failures().add(one.name()));
    }
    throw StoreException.changed(
        copy.uri(),
        "is not deleted, since its source may have been renamed during the run to "
            + file.uri()
            + ", which is not copied yet. Run again.");
  }

  /** The version is the one that the copy was made of, if that is known. */
  private boolean mayBe(Item file, Item copy, @Nullable String version, boolean merged) {
    Entry entry = file.entry();
    boolean sameName = stem(file).equals(stem(copy));
    boolean keepsFiles = file.store().traits().realDirectories();
    boolean old = isOld(file);
    if (file.name().equals(copy.name()) || (old && sameName)) {
      return true;
    }
    if (version != null && !FileIds.isSameFile(file.store(), version, entry)) {
      return false;
    }
    if (version != null && (old || (keepsFiles && sameName))) {
      return true;
    }
    if (entry.size() == 0) {
      return sameName && copy.entry().size() == 0 && !commitOrder.isMarker(stem(file));
    }
    // A part of a merged file cannot be read alone.
    return entry.version().equals(version)
        || (sameName && Codec.of(file.name()) != Codec.of(copy.name()))
        || (entry.size() == copy.entry().size()
            && (merged ? old || !keepsFiles : startAlike(file, copy)));
  }

  /** A file system's rename keeps the time and the id, though a new file may get a free id. */
  private boolean isOld(Item file) {
    long modified = file.entry().modifiedMillis();
    return file.store().traits().realDirectories()
        && (modified < startMillis || modified > System.currentTimeMillis());
  }

  private boolean startAlike(Item file, Item copy) {
    try {
      return head(file) == head(copy);
    } catch (StoreException unreadable) {
      return true;
    }
  }

  private int head(Item file) throws StoreException {

    ByteRange start = new ByteRange(0, Math.min(HEAD_BYTES, file.entry().size()));
    return heads.get(file.uri(), () -> Arrays.hashCode(InputFiles.range(tasks, file, start)));
  }

  /** Call it last. Fails if a rename has hidden a file from the run, or doubled it. */
  void end(Consumer<String> notices) throws StoreException {
    if (anyHeld.get()) {
      return;
    }
    ledger.index().forgetAll(RENAMED);
    if (!renamed.isEmpty()) {
      throw changed(
          "has %s that the run missed or listed twice, since they were renamed meanwhile, such as %s."
              .formatted(FileTally.files(renamed.size()), renamed.get(0).uri()));
    }
    if (foundAny()) {
      notices.accept(
          "New or changed in the source during the run, and left for the next: %s, such as %s."
              .formatted(FileTally.files(unseen.size()), unseen.get(0).uri()));
    }
  }

  @Override
  public void close() {
    seen.close();
  }
}
