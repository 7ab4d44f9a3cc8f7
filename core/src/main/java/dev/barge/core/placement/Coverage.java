package dev.barge.core.placement;

import dev.barge.core.list.Item;
import dev.barge.core.names.Selection;
import dev.barge.core.select.Filter;
import dev.barge.store.StoreException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which of the listed files a job is about, beyond what the listings themselves leave out.
 *
 * @param ownInSource what this job writes beside the data, which must not be copied
 * @param ownInTarget the same, with what earlier jobs wrote; none of it is the target's surplus
 * @param temporary for a move, the names that other jobs are still working on; else null. A move
 *     also leaves the source's trash, which is where moved files go
 * @param takesAll the sources are the rows of a manifest, which have passed the filters before
 * @param ownsTarget the target is a staged tree, in which all that the job does not take is surplus
 */
public record Coverage(
    Filter filter,
    OwnFiles ownInSource,
    OwnFiles ownInTarget,
    @Nullable Selection temporary,
    boolean takesAll,
    boolean ownsTarget,
    Unseen unseen) {
  /** What a listing of the source's changes leaves out. */
  public interface Unseen {
    Unseen NOTHING = directory -> false;

    /** Whether a source directory has anything for the job in it that the listing may not show. */
    boolean isIn(String directory) throws StoreException;
  }

  public Coverage(
      Filter filter, OwnFiles ownInSource, OwnFiles ownInTarget, @Nullable Selection temporary) {
    this(filter, ownInSource, ownInTarget, temporary, false, false, Unseen.NOTHING);
  }

  public Coverage takingAll() {
    return new Coverage(filter, ownInSource, ownInTarget, temporary, true, ownsTarget, unseen);
  }

  public Coverage owningTarget() {
    return new Coverage(filter, ownInSource, ownInTarget, temporary, takesAll, true, unseen);
  }

  public Coverage withUnseen(Unseen rest) {
    return new Coverage(filter, ownInSource, ownInTarget, temporary, takesAll, ownsTarget, rest);
  }

  /** The directory in which a tree says that its files are merged or recompressed. */
  public static final String LAYOUT = ".barge-layout/";

  private static final Pattern STORES_OWN =
      Pattern.compile("(?:^|/)(?:\\.Trash(?:-\\d+)?|\\.dlsdata|\\.snapshot|lost\\+found)/");

  /** Whether this is, or is in, a directory that stores keep for themselves among users' files. */
  public static boolean isStoresOwn(Item item) {
    return STORES_OWN.matcher(item.name()).find();
  }

  public static boolean isOfLayout(String name) {
    return name.startsWith(LAYOUT) || name.contains("/" + LAYOUT);
  }

  /** Whether an item in the target is Barge's or the store's, and so never surplus. */
  public boolean sparesInTarget(Item item) {
    return ownInTarget.holds(item) || isStoresOwn(item) || isOfLayout(item.name());
  }

  /** The names that the filter lets through. */
  public Selection inTarget(Placement placement) {
    return filter.inTarget(placement.sources(), placement.target(), placement.directory());
  }

  /** Whether a move leaves the item, since another job may still be writing there. */
  public boolean isTemporary(Item item) {
    return temporary != null && temporary.selects(item.name());
  }

  public boolean takesFromSource(Item item) {
    return takesAll
        || (!ownInSource.holds(item)
            && !(temporary != null && isStoresOwn(item))
            && !isTemporary(item)
            && (!item.entry().isFile() || (filter.admits(item.entry()) && !filter.skips(item))));
  }

  /** Whether an item that no source has is one that the job would have been about. */
  public boolean coversInTarget(Item item) {
    return ownsTarget
        || (item.selected()
            && !item.name().isEmpty()
            && !sparesInTarget(item)
            && (!item.entry().isFile() || item.isFolderMarker() || filter.admits(item.entry())));
  }

  /**
   * Whether an item of the source is a file, or may hold some, and is neither Barge's nor the
   * store's.
   */
  public boolean isUsersFile(Item item) {
    return item.isLeaf() && !ownInSource.holds(item) && !isStoresOwn(item);
  }
}
