package dev.barge.core.list;

import dev.barge.core.escape.EscapedStore;
import dev.barge.core.names.Glob;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Providers;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Views;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Opens the stores of one side of a job, each once, and finds what the user named in them. */
public final class Stores implements AutoCloseable {
  private final Settings settings;
  private final TaskGroup tasks;
  private final Map<String, Store> open;
  private final Map<Store, Location> origins;

  /**
   * These keep what they have read, such as a download or an archive's index, so each pass opens
   * its own.
   */
  private final Map<String, Store> readOnly = new ConcurrentHashMap<>();

  /**
   * A location that was looked up.
   *
   * @param entry null if nothing is there
   */
  public record Lookup(Location location, Store store, String path, @Nullable Entry entry) {}

  /**
   * What a source names.
   *
   * @param root a file or directory; for a glob, its last fixed directory
   */
  public record Source(Location location, Store store, Entry root, @Nullable Glob glob) {
    public StoreException matchesNothing() {
      return StoreException.notFound(
          location.toString(), "nothing has this name or matches it as a glob. Check the path.");
    }
  }

  public Stores(Settings settings, TaskGroup tasks) {
    this.settings = settings;
    this.tasks = tasks;
    this.open = new ConcurrentHashMap<>();
    this.origins = Collections.synchronizedMap(new WeakHashMap<>());
  }

  private Stores(Stores shared, TaskGroup tasks) {
    this.settings = shared.settings;
    this.tasks = tasks;
    this.open = shared.open;
    this.origins = shared.origins;
  }

  /** The same open stores, for a pass that calls only {@link #closeReadOnly}. */
  public Stores usedBy(TaskGroup pass) {
    return new Stores(this, pass);
  }

  public Settings settings() {
    return settings;
  }

  public TaskGroup tasks() {
    return tasks;
  }

  public Lookup lookUp(Path local) throws StoreException {
    return lookUp(Location.local(local.toString()));
  }

  public Lookup lookUp(Location location) throws StoreException {
    return lookUp(location, location.path());
  }

  private Lookup lookUp(Location location, String typedPath) throws StoreException {
    if (location.toString().isEmpty()) {
      throw StoreException.invalid(
          "\"\"", "a path cannot be empty. Write . for the current directory.");
    }
    Store store = open(location);
    String path = store.resolve(typedPath);
    return new Lookup(
        location,
        store,
        path,
        typedPath.endsWith("/") && !path.isEmpty()
            ? stat(store, path + "/")
            : statTyped(store, path));
  }

  /** A bucket's policy may allow everything below "team/", and no question about "team". */
  private @Nullable Entry statTyped(Store store, String path) throws StoreException {
    try {
      return stat(store, path);
    } catch (StoreException e) {
      if (!e.lacksRight() || !store.traits().has(Flag.CAN_LIST) || path.isEmpty()) {
        throw e;
      }
      try {
        return stat(store, path + "/");
      } catch (StoreException again) {
        throw again.lacksRight() ? e : again;
      }
    }
  }

  /** Takes a location that the credentials may not look at for a directory that is not listed. */
  public Lookup assume(Location location) throws StoreException {
    Store store = open(location);
    String path = store.resolve(location.path());
    return new Lookup(location, store, path, Entry.unlistedDirectory(path));
  }

  public @Nullable Entry stat(Store store, String path) throws StoreException {
    return tasks
        .retrier()
        .callBriefly(store.uri(path), attempt -> Optional.ofNullable(store.stat(path)))
        .orElse(null);
  }

  /** Finds a source. What exists as typed is never taken for a glob. */
  public Source find(Location location) throws StoreException {
    Lookup place = lookUp(location);
    if (place.entry() != null) {
      if (place.entry().problem() != null) {
        throw StoreException.invalid(location.toString(), place.entry().problem());
      }
      return new Source(location, place.store(), place.entry(), null);
    }
    String typed = location.path();
    int special = Glob.firstSpecial(typed, 0);
    while (special >= 0) {
      int start = typed.lastIndexOf('/', special) + 1;
      Entry base = lookUp(location, typed.substring(0, start)).entry();
      if (base == null || !base.isDirectory()) {
        break;
      }
      int slash = typed.indexOf('/', special);
      boolean literal =
          slash >= 0 && lookUp(location, typed.substring(0, slash + 1)).entry() != null;
      if (!literal) {
        return new Source(location, place.store(), base, Glob.of(typed.substring(start)));
      }
      special = Glob.firstSpecial(typed, slash);
    }
    throw StoreException.notFound(
        location.toString(), "no such file or directory. " + adviceOn(location));
  }

  /** Hadoop's own commands would have looked for a plain path in the cluster. */
  private String adviceOn(Location missing) {
    try {
      Settings.Value usual =
          missing.scheme().equals(Location.NO_SCHEME) && missing.path().startsWith("/")
              ? settings.find(List.of("fs.defaultFS"))
              : null;
      String scheme =
          usual == null
              ? missing.scheme()
              : Location.parse(usual.text(), settings.secrets()).scheme();
      if (usual != null && !Providers.ofScheme(Location.NO_SCHEME).schemes().contains(scheme)) {
        return "A path with no scheme is local. For the cluster's, write %s://%s"
            .formatted(scheme, missing.path());
      }
    } catch (StoreException unreadable) {
      // The site files are not what this command is about.
    }
    return "Check the path.";
  }

  /** The last component of a location's path, or the original if that is an escaped one. */
  public String typedName(Location location) throws StoreException {
    return EscapedStore.escapesOf(open(location))
        .original(Names.withoutSlash(Names.last(location.path())));
  }

  /** Finds several sources at once. */
  public List<Source> findAll(List<Location> locations) throws StoreException {
    return tasks.lookUpAll(locations, this::find);
  }

  /** Has this store stand for the one that the location names. */
  public void substitute(Location location, Store store) {
    open.put(key(location), store);
  }

  private static String key(Location location) {
    return location.scheme() + "://" + location.login() + "@" + location.authority();
  }

  public Store open(Location location) throws StoreException {
    synchronized (open) {
      return openOnce(location);
    }
  }

  private Store openOnce(Location location) throws StoreException {
    String key = key(location);
    Store store = open.getOrDefault(key, readOnly.get(key));
    if (store == null) {
      store = Providers.of(location, settings).open(location, settings);
      // A web server's names are not of our making.
      if (store.traits().has(Flag.CAN_LIST)
          && "true".equals(settings.overrides().get(EscapedStore.SETTING))) {
        store = new EscapedStore(store);
      }
      (EscapedStore.bare(store) instanceof ReadOnlyStore ? readOnly : open).put(key, store);
    }
    Store view = Views.seenFrom(store, location);
    origins.putIfAbsent(view, location);
    return view;
  }

  /** The location by which another process can open the same store; null if it is not of these. */
  public @Nullable Location locationOf(Store store) {
    return origins.get(store);
  }

  public void closeReadOnly() {
    readOnly.values().forEach(Store::close);
  }

  @Override
  public void close() {
    closeReadOnly();
    // Not synchronized: after a refusal, another thread may still be stuck opening a store.
    open.values().forEach(Store::close);
  }
}
