package dev.barge.core.execute;

import dev.barge.core.attributes.DirectoryModes;
import dev.barge.core.attributes.DirectoryReader;
import dev.barge.core.attributes.Preservation;
import dev.barge.core.list.Item;
import dev.barge.core.list.SortedItems;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.Destination;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreAction;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives directories their attributes once nothing more will change in them. They wait on disk, and
 * are then compared from the top down, since erasure coding is inherited, and set from the bottom
 * up, since a mode can shut the way.
 */
public final class DirectoryAttributes implements DirectoryHooks {
  private static final int BATCH = 1000;
  private static final int TOUCHED_BITS = 1 << 22;

  /** Ends the key of a directory that is not new, and was listed with other attributes. */
  private static final String DIFFERED = "!";

  private final Destination destination;
  private final TaskGroup tasks;
  private final Store target;
  private final String root;

  /** The source directory that the root stands for, if there is one. */
  private final @Nullable Item top;

  private final Preservation preservation;
  private final DirectoryReader reader;
  private final boolean dryRun;
  private final Consumer<Outcome> outcomes;
  private final @Nullable DirectoryModes modes;

  /** Where the listing may be out of date, by hash. One taken for another costs only a look. */
  private final BitSet touched = new BitSet();

  private final SortedItems due = new SortedItems();
  private final VisitedDirectories met;
  private volatile boolean allTouched;
  private boolean finished;

  public DirectoryAttributes(
      Destination destination,
      Placement placement,
      Preservation preservation,
      boolean dryRun,
      Consumer<Outcome> outcomes) {
    this.destination = destination;
    this.tasks = destination.tasks();
    this.target = destination.store();
    this.root = placement.directory();
    this.top = placement.top();
    this.preservation = preservation;
    this.reader = new DirectoryReader(tasks, target, preservation);
    this.met = new VisitedDirectories(target);
    this.dryRun = dryRun;
    this.outcomes = outcomes;
    Set<Attribute> asked = preservation.asked();
    boolean setsModes = asked.contains(Attribute.MODE) || asked.contains(Attribute.ACL);
    this.modes =
        setsModes && isFileSystem(target) && !dryRun
            ? new DirectoryModes(tasks, target, preservation)
            : null;
  }

  private static boolean isFileSystem(Store store) {
    return store.traits().realDirectories();
  }

  @Override
  public void startWalk() {
    met.clear();
  }

  @Override
  public void entered(Item source, Directory directory) throws StoreException {
    met.add(source, directory);
  }

  @Override
  public void reached(Item chosen) throws StoreException {
    met.reach(chosen);
  }

  @Override
  public void beforeStepIn(Directory directory) throws StoreException {
    directory.prepare(this::prepare);
  }

  private void prepare(Directory directory) throws StoreException {
    touch(directory.path());
    Item source = directory.source();
    Entry existing = directory.existing();
    if (modes != null && source != null && existing != null) {
      modes.prepare(existing, reader.shield(source));
    }
    if (existing != null) {
      created(directory);
    }
  }

  /** An encryption zone is an extended attribute, which must be there before any ciphertext is. */
  @Override
  public void created(Directory directory) throws StoreException {
    Item source = directory.name().isEmpty() ? top : directory.source();
    if (target.traits().has(Flag.CIPHERTEXT) && source != null && !dryRun) {
      Preserved xattrs = reader.read(source).preserved().only(Set.of(Attribute.XATTR));
      set(directory.path(), Attributes.only(xattrs), null);
    }
  }

  /**
   * Who may enter a directory that is about to be created from one in a bucket, whose marker the
   * walk may not have met. Null if it is to be created as in any job.
   */
  @Override
  public @Nullable Access accessOfNew(Directory directory) throws StoreException {
    // The top is created before the walk pairs it.
    Item source = directory.name().isEmpty() ? top : directory.source();
    if (modes == null || source == null || isFileSystem(source.store())) {
      return null;
    }
    Integer mode = reader.shield(source).mode();
    return mode == null ? null : Access.both(new Access(mode, null), directory.access());
  }

  @Override
  public void beforeChangeIn(String path) {
    touch(path);
    if (modes != null && path.startsWith(root) && (top != null || !path.equals(root))) {
      modes.open(path);
    }
  }

  @Override
  public void beforeChangeAnywhere() {
    allTouched = true;
  }

  private synchronized void touch(String path) {
    touched.set(path.hashCode() & (TOUCHED_BITS - 1));
  }

  private synchronized boolean isTouched(String path) {
    return allTouched || touched.get(path.hashCode() & (TOUCHED_BITS - 1));
  }

  @Override
  public void finish() throws StoreException {
    if (finished || tasks.isCancelled()) {
      return;
    }
    finished = true;
    if (modes != null) {
      modes.restore((path, failure) -> fail(path.substring(root.length()), failure));
    }
    compareAll();
    setAll();
  }

  private void compareAll() throws StoreException {
    Levels levels = new Levels();
    for (VisitedDirectories.Met next = met.next(); next != null; next = met.next()) {
      Item source = next.source();
      Entry listed = next.listed();
      if (next.chosen() || isTouched(root + source.name())) {
        levels.add(source, () -> compare(source, listed));
      }
    }
    levels.run();
  }

  private void compare(Item source, @Nullable Entry listed) throws StoreException {
    String path = root + source.name();
    Attributes read = reader.read(source);
    Preserved wanted = reader.wanted(source, read);
    if (wanted.isEmpty() || (path.isEmpty() && !isFileSystem(target))) {
      return;
    }
    Attributes before = listed == null ? Attributes.of(null) : reader.inTarget(listed);
    boolean differs =
        listed == null || !preservation.unmet(wanted, listed, before.preserved()).isEmpty();
    boolean isUpdate = differs && listed != null;
    if (dryRun) {
      if (isUpdate) {
        updated(source.name());
      }
    } else if (!isFileSystem(target)) {
      if (differs) {
        Access access = Access.both(read.access(), source.entry().access());
        Attributes marker = preservation.replacing(before, wanted).withAccess(access);
        AttributeAccess.requireRoom(target, path, marker);
        set(path, marker, isUpdate ? source.name() : null);
      }
    } else if ((differs || isTouched(path)) && findAndCode(path, wanted)) {
      Entry entry = Entry.directory(path, 0, null).listing(wanted.without(Attribute.EC));
      String key = HexFormat.of().toHexDigits((short) ~Names.depth(source.name()));
      synchronized (due) {
        due.add(key + (isUpdate ? DIFFERED : ""), new Item(source.name(), entry, target));
      }
    }
  }

  /** Sets its erasure coding. False if it is missing, which has already been reported. */
  private boolean findAndCode(String path, Preserved wanted) throws StoreException {
    Entry now = tasks.statIfPossible(target, path);
    if (now == null || !now.isDirectory()) {
      return false;
    }
    Preserved coding = wanted.only(Set.of(Attribute.EC));
    if (!coding.unmetBy(now.listed()).isEmpty()) {
      beforeChangeAnywhere();
      set(path, Attributes.only(coding), null);
    }
    return true;
  }

  private void setAll() throws StoreException {
    Levels levels = new Levels();
    for (SortedItems.Keyed next = due.next(); next != null; next = due.next()) {
      Item item = next.item();
      Attributes attributes = Attributes.only(item.entry().listed());
      String reported = next.key().endsWith(DIFFERED) ? item.name() : null;
      levels.add(item, () -> set(item.entry().path(), attributes, reported));
    }
    levels.run();
  }

  /** Reports it as updated, if its name is given. */
  private void set(String path, Attributes attributes, @Nullable String name)
      throws StoreException {
    tasks.setAttributes(target, Entry.directory(path, 0, null), attributes);
    if (name != null) {
      updated(name);
    }
  }

  private void updated(String name) {
    outcomes.accept(Outcome.of(Action.DIRECTORY_UPDATED, name, "", target.uri(root + name), 0));
  }

  private void fail(String name, Exception failure) {
    String uri = target.uri(root + name);
    destination.progress().foundFile(0);
    outcomes.accept(Outcome.failure(name, "", uri, 0, StoreException.explaining(uri, failure)));
  }

  /** Works on directories in parallel, but on one depth at a time. */
  private final class Levels {
    private final List<Runnable> waiting = new ArrayList<>();
    private int depth;

    void add(Item directory, StoreAction work) throws StoreException {
      if (Names.depth(directory.name()) != depth || waiting.size() == BATCH) {
        run();
        depth = Names.depth(directory.name());
      }
      waiting.add(
          () -> {
            try {
              work.run();
            } catch (StoreException | RuntimeException e) {
              fail(directory.name(), e);
            }
          });
    }

    void run() throws StoreException {
      tasks.forEach(waiting, Runnable::run);
      waiting.clear();
      tasks.requireGoingOn();
    }
  }

  @Override
  public void close() {
    met.close();
    due.close();
  }
}
