package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.DeniedAccess;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Tree;
import dev.barge.core.lock.Locks;
import dev.barge.core.lock.Role;
import dev.barge.core.merge.Merging;
import dev.barge.core.names.Captures;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.runtime.Progress;
import dev.barge.core.text.FileTally;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Lists both sides into the catalog. Writes to neither. */
final class CatalogLoader {
  /** Parts of a family's key, which no name or capture is likely to hold. */
  static final char APART = '\u0001';

  private final MergeContext context;
  private final Catalog catalog;

  private final @Nullable TableDetector tables;
  private final @Nullable Captures captures;

  /** Whether only the names that start like the job's one file are listed of the target. */
  private boolean narrow;

  private final FileTally unmatched = new FileTally();

  CatalogLoader(MergeContext context, Catalog catalog) throws StoreException {
    this.context = context;
    this.catalog = catalog;

    this.tables =
        context.job().transforms().isPlain() || context.is(JobSpec.Kind.VERIFY)
            ? null
            : new TableDetector(context, catalog);
    Merging merging = context.merging();
    String regex = merging == null ? null : merging.regex();
    this.captures =
        merging == null || regex == null ? null : Captures.of(regex, merging.matchesUris());
  }

  void listSources(Progress progress) throws StoreException {
    Cursor listing = context.lister().open(context.placement().sources());
    try (Lookahead items =
        new Lookahead(DeniedAccess.among(listing, context.job().preserve(), context.tasks()))) {
      for (Item item = items.next(); item != null; item = items.next()) {
        if (tables != null) {
          tables.listed(item.name());
        }
        // Some tools mark a directory with an empty object of the same name.
        boolean marker =
            item.isFolderMarker()
                || (item.entry().isFile()
                    && item.entry().size() == 0
                    && items.directoryNamed(item.name()) != null);
        add(item, marker, progress);
      }
    }
    if (context.restart().isRequested()) {
      return;
    }
    progress.sourceListed();
    if (tables != null) {
      tables.probeSources();
      tables.refuse();
    }
    tellOfUnmatched();
  }

  private void add(Item item, boolean marker, Progress progress) throws StoreException {
    String name = item.name();
    if ((MergeNames.isRecord(name) || Coverage.isOfLayout(name))
        && !context.job().transforms().isPlain()) {
      return;
    }
    if (marker || !item.entry().isFile() || !context.coverage().takesFromSource(item)) {
      catalog.addToSource(item, Catalog.Role.OTHER, null);
      return;
    }
    progress.foundFile(item.entry().size());
    Merging merging = context.merging();
    boolean hidden = MergeNames.isHidden(name);
    String family = null;
    if (captures != null && merging != null) {
      List<String> captured = captures.in(merging.matchesUris() ? item.uri() : name);
      if (captured == null) {
        unmatched.add(item.uri());
        catalog.addToSource(item, Catalog.Role.UNMATCHED, null);
        return;
      }
      family =
          merging.partitionOf(name)
              + APART
              + (merging.name() != null
                  ? merging.name()
                  : String.join(String.valueOf(APART), captured));
    } else if (merging != null && item.entry().size() < merging.targetBytes()) {
      family = Names.parent(name) + APART + MergeNames.dataSuffix(name);
    }
    catalog.addToSource(
        item, hidden ? Catalog.Role.HIDDEN : Catalog.Role.DATA, hidden ? null : family);
    if (captures != null && !hidden) {
      catalog.tables.update(
          "INSERT INTO spans VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET last = excluded.last",
          family,
          name,
          name);
    }
  }

  private void tellOfUnmatched() {
    Merging merging = context.merging();
    if (!unmatched.isEmpty() && merging != null && !context.is(JobSpec.Kind.VERIFY)) {
      String copied =
          context.is(JobSpec.Kind.MOVE) ? "copied unmerged and not deleted" : "copied unmerged";
      context.tell(
          "Not matched by --group-by, so %s: %s"
              .formatted(merging.copiesOthers() ? copied : "left out", unmatched));
    }
  }

  /**
   * Lists every file in the directories that the job may write in, whatever the filters say of it,
   * and the records above the target.
   *
   * @return the merging jobs' locks in the target and below it
   */
  List<Entry> listTarget(boolean exists) throws StoreException {
    catalog.tables.update("DELETE FROM target");
    List<Tree> sources = context.placement().sources();
    String top = context.placement().directory();
    narrow =
        context.merging() == null
            && sources.size() == 1
            && sources.get(0).root().isFile()
            && !context.layout().showsMerging(top, any -> true);
    List<Future<Boolean>> above = new ArrayList<>();
    for (String directory = top; !narrow && !directory.isEmpty(); ) {
      String parent = Names.parent(directory);
      above.add(context.tasks().readAhead(() -> listRecordsIn(parent, /* below= */ false)));
      directory = parent;
    }
    List<Entry> locks =
        exists || !context.target().traits().realDirectories() ? listInside() : List.of();
    for (Future<Boolean> one : above) {
      Threads.await(one);
    }
    String scattered = narrow ? null : topOfScattered();
    if (scattered != null) {
      listRecordsIn(scattered, /* below= */ true);
    }
    return locks;
  }

  /** The directory below which a record anywhere may name the job's files, or null. */
  private @Nullable String topOfScattered() throws StoreException {
    String top = context.placement().directory();
    for (String directory : Layout.downTo(top)) {
      if (!directory.equals(top)
          && context.layout().marksOver(directory).contains(Layout.SCATTERED)) {
        return directory;
      }
    }
    boolean inside =
        catalog.hasUnder("target", "", "name GLOB '*" + Coverage.LAYOUT + Layout.SCATTERED + "'");
    return inside ? top : null;
  }

  /** Adds the records that the job's own listing leaves out. */
  private boolean listRecordsIn(String directory, boolean below) throws StoreException {
    Tree tree = Tree.below(context.target(), directory, new Records(below));
    try (Cursor items = context.lister().openUnchecked(tree)) {
      for (Item item = items.next(); item != null; item = items.next()) {
        String name = context.nameOf(item.entry().path());
        if (item.isUnlisted() && !context.coverage().sparesInTarget(item)) {
          throw StoreException.denied(item.uri(), String.valueOf(item.entry().problem()));
        }
        if (item.entry().isFile()
            && !Coverage.isStoresOwn(item)
            && (name == null || catalog.target(name) == null)) {
          catalog.addToTarget(
              new Item(MergeNames.ABOVE + item.entry().path(), item.entry(), item.store(), false),
              Catalog.Role.RECORD);
        }
      }
      return true;
    } catch (StoreException e) {
      // Many users may list nothing above their own directory.
      e.throwUnlessAnswer();
      if (e.kind() != StoreException.Kind.NOT_FOUND
          && (below || context.layout().spansDirectories(directory))) {
        throw e.adding("It may hold records of what is already merged.");
      }
      return false;
    }
  }

  private List<Entry> listInside() throws StoreException {
    List<Entry> locks = new ArrayList<>();
    Tree whole = Tree.below(context.target(), context.placement().directory(), new Reach());
    try (Cursor items = context.lister().openUnchecked(whole)) {
      for (Item item = items.next(); item != null; item = items.next()) {
        if (!Names.isOfLocks(item.name())) {
          addToTarget(item);
        } else if (Locks.isOf(Role.MERGE, item.entry())) {
          locks.add(item.entry());
        }
      }
    }
    if (tables != null) {
      tables.refuse();
    }
    return locks;
  }

  private void addToTarget(Item item) throws StoreException {
    if (tables != null) {
      tables.listed(item.name());
    }
    boolean spared = context.coverage().sparesInTarget(item);
    if (item.isUnlisted() && !spared && context.merging() != null && isWanted(item.name())) {
      throw StoreException.failed(
          item.uri(), item.entry().problem() + " It may hold records of what is already merged.");
    }
    if (!item.isUnlisted() || isWanted(item.name())) {
      boolean isRecord = item.entry().isFile() && !spared && MergeNames.isRecord(item.name());
      catalog.addToTarget(
          item,
          isRecord
              ? Catalog.Role.RECORD
              : item.entry().isFile() ? Catalog.Role.DATA : Catalog.Role.OTHER);
    }
  }

  private boolean isWanted(String directory) {
    for (Tree tree : context.placement().sources()) {
      if (tree.root().isDirectory()
          && directory.startsWith(tree.name())
          && tree.selection().mayContain(directory)) {
        return true;
      }
    }
    return false;
  }

  /** The records that are directly in a directory, or anywhere below it. */
  private record Records(boolean below) implements Selection {
    @Override
    public boolean selects(String name) {
      return (below || name.indexOf('/') < 0) && MergeNames.isRecord(name);
    }

    @Override
    public boolean mayContain(String directory) {
      return below || directory.isEmpty();
    }

    @Override
    public String prefix() {
      return below ? "" : MergeNames.RECORD;
    }
  }

  /** What of the target is listed. */
  private final class Reach implements Selection {
    @Override
    public boolean includesLocks() {
      return true;
    }

    @Override
    public boolean selects(String name) {
      return name.startsWith(prefix());
    }

    @Override
    public boolean mayContain(String directory) {
      Merging merging = context.merging();
      try {
        return (merging != null && merging.home() == Merging.Home.FIRST_FILES_DIRECTORY)
            || isWanted(directory)
            || Names.isOfLocks(directory)
            || Coverage.isOfLayout(directory)
            || TableDetector.isSign(directory);
      } catch (UncheckedIOException tooCostly) {
        // The source's listing has not failed on it, so no source has this directory.
        return false;
      }
    }

    @Override
    public String prefix() {
      return narrow ? Codec.stem(context.placement().sources().get(0).name()) : "";
    }
  }
}
