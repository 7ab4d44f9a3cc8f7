package dev.barge.testkit.memory;

import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.RequestGate;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A bucket or a file system in memory, which any code in this process reaches by its {@code mem:}
 * URI until it is closed. What a test does through the site itself is no request, and meets no
 * fault.
 */
public final class MemorySite extends Site implements AutoCloseable {
  static final String SCHEME = "mem";

  private static final Traits.Parts PARTS = Traits.Parts.of(8 << 20);
  private static final Map<String, MemorySite> OPEN = new ConcurrentHashMap<>();

  final Namespace files;

  private final String authority = UUID.randomUUID().toString();
  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private volatile Traits traits;
  private volatile int pageSize = 1000;

  private MemorySite(Traits traits) {
    this.traits = traits;
    files = new Namespace(SCHEME + "://" + authority + "/", traits.realDirectories());
    OPEN.put(authority, this);
  }

  /** Keys and markers, pinned reads, and bulk and conditional deletes. */
  public static MemorySite objectStore() {
    return new MemorySite(Traits.objectStore(PARTS, 1));
  }

  /** Real directories, work files, renames, appends and file ids. It has no permissions. */
  public static MemorySite fileSystem() {
    return new MemorySite(
        Traits.fileSystem(PARTS, new Traits.Requests(1, 1, 1))
            .with(Traits.Flag.VERSION_COVERS_ATTRIBUTES)
            .preserving(Attribute.ALL));
  }

  static @Nullable MemorySite at(String authority) {
    return OPEN.get(authority);
  }

  /** A new client, whose paths are this site's names. */
  public Store store() {
    return store(RequestGate.OPEN);
  }

  Store store(RequestGate gate) {
    return files.realDirectories ? new MemoryFileSystem(this, gate) : new MemoryBucket(this, gate);
  }

  /** Changes what the stores say of themselves. */
  public synchronized MemorySite withTraits(UnaryOperator<Traits> change) {
    traits = change.apply(traits);
    return this;
  }

  /** Larger files are written in parts of this length. */
  public MemorySite withPartBytes(int bytes) {
    return withTraits(
        old -> new Traits(old.flags(), Traits.Parts.of(bytes), old.requests(), old.preservable()));
  }

  public MemorySite withPageSize(int entries) {
    pageSize = entries;
    return this;
  }

  /** A new fault for requests of this kind. */
  public Fault on(Operation operation) {
    Fault fault = new Fault(operation);
    faults.add(fault);
    return fault;
  }

  public void clearFaults() {
    faults.clear();
  }

  /** In the order of their arrival. */
  public List<Request> requests() {
    return List.copyOf(requests);
  }

  public long count(Operation operation) {
    return requests.stream().filter(request -> request.operation() == operation).count();
  }

  public void clearRequests() {
    requests.clear();
  }

  @Override
  public String uri(String name) {
    return files.uri(name);
  }

  @Override
  public MemorySite with(String... names) throws IOException {
    super.with(names);
    return this;
  }

  @Override
  public void put(String name, byte[] bytes) throws StoreException {
    put(name, bytes, Namespace.PLAIN);
  }

  public void put(String name, byte[] bytes, Attributes attributes) throws StoreException {
    synchronized (files) {
      if (files.realDirectories) {
        files.createDirectory(Names.parent(name));
      }
      files.publish(
          new NewFile(name, bytes.length, attributes, "", false),
          files.create(bytes.clone(), attributes));
    }
  }

  @Override
  public void makeDirectory(String name) throws StoreException {
    synchronized (files) {
      files.createDirectory(name);
    }
  }

  /** Removes a file, or with a trailing slash a directory and all that is in it. */
  public void remove(String name) {
    synchronized (files) {
      files
          .nodes
          .keySet()
          .removeIf(path -> name.endsWith("/") ? path.startsWith(name) : path.equals(name));
    }
  }

  /** The file gets a new version too. */
  public void setModified(String name, long millis) throws StoreException {
    synchronized (files) {
      Node node = files.existing(name);
      files.nodes.put(name, node.with(files.nextNumber(), millis, node.attributes()));
    }
  }

  /** Flips a bit as a bad disk would: the version and the stored checksum stay. */
  public void damage(String name) throws StoreException {
    synchronized (files) {
      files.nodes.put(name, files.existing(name).damaged());
    }
  }

  @Override
  public byte[] bytes(String name) throws StoreException {
    synchronized (files) {
      return files.existing(name).bytes().clone();
    }
  }

  @Override
  public List<String> names() {
    synchronized (files) {
      return List.copyOf(files.nodes.tailMap("", false).keySet());
    }
  }

  @Override
  public List<String> openUploads() {
    synchronized (files) {
      return files.realDirectories ? List.of() : List.copyOf(files.uploads.keySet());
    }
  }

  @Override
  public void close() {
    OPEN.remove(authority);
  }

  Traits traits() {
    return traits;
  }

  int pageSize() {
    return pageSize;
  }

  /** Logs a request, and returns the faults that strike it. */
  List<Fault> receive(Request request) {
    requests.add(request);
    return faults.stream().filter(fault -> fault.strikes(request)).toList();
  }
}
