package dev.barge.core.merging;

import dev.barge.core.execute.WriteGuard;
import dev.barge.core.format.Codec;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lister;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Tree;
import dev.barge.core.names.NameList;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.select.Filter;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sees to it that a job that neither merges nor recompresses starts over with a {@link
 * MergeTransform} if its target may have a file's content in another form. It asks the store only
 * about what the job's listing of the target does not show, and only once there is a new file.
 */
public final class MergeDetector implements WriteGuard {
  /** More than the walk and this class together may have read ahead. */
  private static final int MAX_REMEMBERED = 8000;

  private final MergeContext context;
  private final Placement placement;
  private final Layout layout;
  private final Runnable onMerged;

  /** What is listed of the target. All of a placement's counterparts have the same. */
  private final Selection wanted;

  private final boolean looksNamesUp;

  /** The files last listed, by their names without a codec's suffix. */
  private final Map<String, List<Item>> recent =
      new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, List<Item>> eldest) {
          return size() > MAX_REMEMBERED;
        }
      };

  private @Nullable Lookahead listing;
  private boolean metCodecMark;
  private boolean metNewFile;
  private boolean metMerged;
  private @Nullable String lastCleared;

  /** {@code onMerged} must have the walk start over. */
  public MergeDetector(MergeContext context, Runnable onMerged) {
    this.context = context;
    this.placement = context.placement();
    this.layout = context.layout();
    this.onMerged = onMerged;
    List<Tree> trees = placement.counterparts();
    this.wanted = trees.isEmpty() ? Selection.ALL : trees.get(0).selection();
    this.looksNamesUp = trees.stream().anyMatch(Lister::looksNamesUp);
  }

  /** For a walk whose target can have no merged files of its own. */
  public static WriteGuard ofSourcesAlone(Filter filter) {
    return new WriteGuard() {
      @Override
      public boolean keepsSource(Item source) {
        return Layout.staysInSource(source, filter);
      }
    };
  }

  /** What the target has under the job's names. It is watched for records. */
  public Cursor counterparts(boolean deletes) {
    if (placement.counterparts().isEmpty()) {
      // Every file will be new, so the answers can come while the source is listed.
      layout.lookAhead(placement.directory(), this::isUnlisted);
    }
    List<Tree> trees = new ArrayList<>();
    for (Tree tree : placement.counterparts()) {
      trees.add(
          tree.selection() == Selection.ALL ? tree : tree.selecting(new Widened(tree.selection())));
    }
    Cursor items = context.lister().open(trees);
    items.start();
    Lookahead ahead = new Lookahead(() -> heed(items.next()));
    listing = ahead;
    return new Cursor() {
      @Override
      public @Nullable Item next() throws StoreException {
        for (Item listed = ahead.next(); listed != null && !metMerged; listed = ahead.next()) {
          Item item = asSelected(listed);
          if (item != null) {
            if (deletes && isMerged(item.entry()) && !context.coverage().sparesInTarget(item)) {
              foundMerged();
            }
            return item;
          }
        }
        return null;
      }

      @Override
      public void close() {
        items.close();
      }
    };
  }

  private @Nullable Item heed(@Nullable Item item) {
    if (item != null && item.entry().isFile()) {
      String name = item.name();
      if (Layout.isMark(name, Layout.SCATTERED)
          || (MergeNames.isRecord(name) && !context.coverage().sparesInTarget(item))) {
        foundMerged();
      }
      metCodecMark |= Coverage.isOfLayout(name) && Layout.isOfCodec(Names.last(name));
      recent.computeIfAbsent(Codec.stem(name), stem -> new ArrayList<>(1)).add(item);
    }
    return item;
  }

  /** Takes back what {@link Widened} has added. */
  private @Nullable Item asSelected(Item item) throws StoreException {
    String name = item.name();
    if ((name.endsWith("/") && !Coverage.isOfLayout(name))
        || name.isEmpty()
        || Selection.checked(() -> wanted.selects(name))) {
      return item;
    }
    return !item.entry().isFile() && Selection.checked(() -> wanted.mayContain(name + "/"))
        ? new Item(name, item.entry(), item.store(), false)
        : null;
  }

  /** Whether the job's listing leaves out what is directly in the directory of this path. */
  private boolean isUnlisted(String directory) {
    if (looksNamesUp || !directory.startsWith(placement.directory())) {
      return true;
    }
    String name = directory.substring(placement.directory().length());
    return !(name.startsWith(wanted.prefix()) || placement.target().traits().realDirectories())
        || placement.sources().stream()
            .noneMatch(tree -> tree.root().isDirectory() && name.startsWith(tree.name()));
  }

  /** Whether a listing comes to this name before the records of a directory that it is in. */
  private static boolean precedesRecords(String name) {
    for (int start = 0; start >= 0; ) {
      if (start < name.length() && name.charAt(start) < '.') {
        return true;
      }
      int slash = name.indexOf('/', start);
      start = slash < 0 ? -1 : slash + 1;
    }
    return false;
  }

  /** The source's items, for a job that plans no copies. */
  public Cursor sources() {
    Cursor items = context.lister().open(placement.sources());
    items.start();
    return items.map(
        item -> {
          if (item.entry().isFile()) {
            lookForRecords(item.name());
          }
          return item;
        });
  }

  /** Looks for a record that the listing has not shown, and that may name this file. */
  private void lookForRecords(String name) throws StoreException {
    NameList names = wanted.bound();
    if (!metNewFile && looksNamesUp && names != null) {
      for (String one : names.below("")) {
        layout.lookAhead(placement.directory() + Names.parent(one), any -> true);
      }
    }
    metNewFile = true;
    String directory = placement.directory() + Names.parent(name);
    boolean early = !placement.counterparts().isEmpty() && precedesRecords(name);
    if ((early || !directory.equals(lastCleared))
        && layout.showsMerging(directory, one -> early || isUnlisted(one))) {
      foundMerged();
    }
    lastCleared = directory;
  }

  @Override
  public boolean admitsNew(Item source) throws StoreException {
    String name = source.name();
    lookForRecords(name);
    if (!metMerged
        && (MergeNames.subjectOf(name) != null
            ? mayDescribeRecompressed(name)
            : !MergeNames.isHidden(name) && hasVariant(name))) {
      foundMerged();
    }
    return !metMerged;
  }

  private void foundMerged() {
    metMerged = true;
    onMerged.run();
  }

  private boolean mayDescribeRecompressed(String sidecar) throws StoreException {
    String directory = placement.directory() + Names.parent(sidecar);
    String looked = isUnlisted(directory) ? directory : placement.directory();
    return metCodecMark || layout.marksOver(looked).stream().anyMatch(Layout::isOfCodec);
  }

  /** Whether a file that stays has this name but for a codec's suffix, and is no plain copy. */
  private boolean hasVariant(String name) throws StoreException {
    List<Item> variants = new ArrayList<>();
    String stem = Codec.stem(name);
    if (listing != null) {
      // This reads on past every suffix, since a slash sorts right after a dot.
      listing.directoryNamed(stem);
      variants.addAll(recent.getOrDefault(stem, List.of()));
    }
    String directory = placement.directory() + Names.parent(name);
    if (isUnlisted(directory)) {
      Set<String> marks = layout.marksOver(directory);
      for (Codec codec : Codec.values()) {
        String other = codec.rename(name);
        Entry file =
            marks.contains(codec.label()) && !other.equals(name)
                ? context.tasks().statFile(placement.target(), placement.directory() + other)
                : null;
        if (file != null) {
          variants.add(new Item(other, file, placement.target(), false));
        }
      }
    }
    for (Item variant : variants) {
      if (!variant.name().equals(name)
          && !(context.is(JobSpec.Kind.MIRROR)
              && variant.selected()
              && asSelected(variant) != null
              && !context.wasMoved(variant))
          && !context.isPlainCopy(variant)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void permit(Item source, @Nullable Entry existing) throws StoreException {
    if (existing != null && isMerged(existing)) {
      throw wouldReplace(placement.target().uri(existing.path()));
    }
  }

  @Override
  public boolean keepsSource(Item source) {
    return Layout.staysInSource(source, context.job().filter());
  }

  /** Looks for a file's record, unless the listing would have shown it. */
  private boolean isMerged(Entry file) throws StoreException {
    return file.isFile()
        && isUnlisted(Names.parent(file.path()))
        && context.tasks().statFileIfPossible(placement.target(), MergeNames.recordOf(file.path()))
            != null;
  }

  static StoreException wouldReplace(String uri) {
    return StoreException.conflict(
        uri,
        "is a merged file or its record, and may be the only copy of what went into it, so it is not replaced. Rename the source, or move this away.");
  }

  /** A selection, with the marks, and the other files that its listing passes anyway. */
  private record Widened(Selection selection) implements Selection {
    @Override
    public boolean selects(String name) {
      return (!name.isEmpty() && !name.endsWith("/")) || selection.selects(name);
    }

    @Override
    public boolean mayContain(String directory) {
      return selection.mayContain(directory) || Coverage.isOfLayout(directory);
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
