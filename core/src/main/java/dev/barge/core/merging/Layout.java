package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.select.Filter;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.write.Producer;
import dev.barge.core.write.SmallFiles;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/**
 * What a target says was done to it. A job that merges or recompresses first leaves a mark, an
 * empty file in {@link Coverage#LAYOUT} at the top of its tree. A mark is named for a codec, or is
 * one of the words here, and holds for all below. Earlier releases left none, so records count as
 * well.
 *
 * <p>Directories are given by their paths, and each is looked at once.
 */
public final class Layout {
  /** Files are merged in their own directories. */
  static final String MERGED = "merged";

  /** Some are merged into a directory above their own. */
  static final String GROUPED = "grouped";

  /** Some are merged into a directory that is not above their own. */
  static final String SCATTERED = "scattered";

  private static final Set<String> OF_MERGING = Set.of(MERGED, GROUPED, SCATTERED);

  /** What marks and records start with. Marks sort first. */
  private static final String OWN = ".barge-";

  private final Store store;
  private final String top;
  private final TaskGroup tasks;
  private final TargetNotes notes;
  private final Map<String, Future<Look>> looks = new ConcurrentHashMap<>();
  private final Set<String> written = new HashSet<>();

  /** What is directly in a directory. Unless it {@code isSure}, it may have records unseen. */
  private record Look(Set<String> marks, boolean hasRecords, boolean isSure) {}

  public Layout(Placement placement, TaskGroup tasks, TargetNotes notes) {
    this.store = placement.target();
    this.top = placement.directory();
    this.tasks = tasks;
    this.notes = notes;
  }

  /** The mark that a merged file of this input calls for. */
  static String markFor(String output, String input) {
    String home = Names.parent(output);
    return home.equals(Names.parent(input)) ? MERGED : input.startsWith(home) ? GROUPED : SCATTERED;
  }

  static boolean isMark(String name, String word) {
    return name.endsWith(word) && Coverage.isOfLayout(name) && Names.last(name).equals(word);
  }

  /**
   * Whether a move must leave a mark or a record, since its filter may leave the files that it
   * tells of.
   */
  public static boolean staysInSource(Item source, Filter filter) {
    return !filter.rules().isEmpty()
        && (Coverage.isOfLayout(source.name()) || MergeNames.isRecord(source.name()));
  }

  static boolean isOfCodec(String word) {
    return !OF_MERGING.contains(word);
  }

  /** A directory and those above it, from the root down. */
  static List<String> downTo(String directory) {
    List<String> all = new ArrayList<>(List.of(directory));
    for (String at = directory; !at.isEmpty(); at = Names.parent(at)) {
      all.add(Names.parent(at));
    }
    Collections.reverse(all);
    return all;
  }

  /** Starts to look at those that are wanted of a directory and the ones above it. */
  List<String> lookAhead(String directory, Predicate<String> wanted) {
    List<String> all = downTo(directory).stream().filter(wanted).toList();
    all.forEach(one -> looks.computeIfAbsent(one, path -> tasks.lookUp(() -> look(path))));
    return all;
  }

  private Look at(String directory) throws StoreException {
    return Threads.await(Objects.requireNonNull(looks.get(directory)));
  }

  /** Whether the wanted ones of a directory and those above it tell of merged files. */
  boolean showsMerging(String directory, Predicate<String> wanted) throws StoreException {
    boolean marked = false;
    for (String one : lookAhead(directory, wanted)) {
      Look look = at(one);
      marked |=
          !Collections.disjoint(look.marks(), OF_MERGING) || notes.reshapedIn(one).contains(MERGED);
      if (look.hasRecords() || look.marks().contains(SCATTERED) || (marked && !look.isSure())) {
        return true;
      }
    }
    return false;
  }

  /** The marks that hold for a directory, and what an earlier release noted of it. */
  Set<String> marksOver(String directory) throws StoreException {
    Set<String> marks = new HashSet<>(notes.reshapedIn(directory));
    for (String one : lookAhead(directory, any -> true)) {
      marks.addAll(at(one).marks());
    }
    return marks;
  }

  /** Whether a directory's files may be merged into another one. */
  boolean spansDirectories(String directory) throws StoreException {
    return !Collections.disjoint(marksOver(directory), Set.of(GROUPED, SCATTERED));
  }

  /** Whether a file at this path may have been given the codec that its name claims. */
  boolean mayBeRecompressed(String path) throws StoreException {
    return marksOver(Names.parent(path)).contains(Codec.of(path).label());
  }

  /** Call it before the first file that the mark tells of can show. */
  synchronized void mark(String word, String owner) throws StoreException {
    if (!written.add(word)) {
      return;
    }
    lookAhead(top, top::equals);
    if (at(top).marks().contains(word)) {
      return;
    }
    String directory = top + Coverage.LAYOUT;
    if (store.traits().realDirectories()) {
      tasks.createDirectory(store, directory, null);
    }
    Producer.Companion mark =
        new Producer.Companion(directory + word, Payload.EMPTY, Precondition.NONE);
    SmallFiles.write(tasks, store, mark, null, owner);
  }

  private Look look(String directory) throws StoreException {
    boolean real = store.traits().realDirectories();
    String inMarks = directory + Coverage.LAYOUT;
    TaskGroup.Page page =
        firstPage(
            directory,
            real ? store.children(directory) : store.as(KeyAccess.class).keys(directory + OWN, ""));
    boolean hasRecords =
        page.entries().stream().anyMatch(entry -> MergeNames.isRecord(entry.path()));
    List<Entry> marks =
        page.isAll() && page.entries().stream().noneMatch(entry -> entry.path().equals(inMarks))
            ? page.entries()
            : firstPage(inMarks, store.children(inMarks)).entries();
    Set<String> words = new HashSet<>();
    for (Entry entry : marks) {
      if (entry.isFile() && entry.path().startsWith(inMarks)) {
        words.add(Names.last(entry.path()));
      }
    }
    return new Look(words, hasRecords, page.isAll());
  }

  /** One page, lest a small job pay for a huge directory. */
  private TaskGroup.Page firstPage(String directory, Listing listing) throws StoreException {
    try {
      return tasks.firstPage(store.uri(directory), listing);
    } catch (StoreException e) {
      e.throwUnlessAnswer();
      // The directory may be new, or the user may not list it.
      return new TaskGroup.Page(List.of(), e.kind() == StoreException.Kind.NOT_FOUND);
    }
  }
}
