package dev.barge.testkit.memory;

import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The files of one site, which all its stores share. A directory's path ends in a slash, and in an
 * object store it is a marker. Callers hold this object's lock.
 */
final class Namespace {
  static final Attributes PLAIN = Attributes.of(null);

  final boolean realDirectories;
  final NavigableMap<String, Node> nodes = new TreeMap<>(Names::compare);

  /** The bytes of open uploads, by token. A file system has them among its files. */
  final Map<String, Node> uploads;

  private final String root;
  private long lastNumber;

  Namespace(String root, boolean realDirectories) {
    this.root = root;
    this.realDirectories = realDirectories;
    uploads = realDirectories ? nodes : new TreeMap<>();
    nodes.put("", create(new byte[0], PLAIN));
  }

  String uri(String path) {
    return root + path;
  }

  long nextNumber() {
    return ++lastNumber;
  }

  Node create(byte[] bytes, Attributes attributes) {
    return adding(Node.of(nextNumber(), 0, bytes, attributes), attributes);
  }

  /** The next generation of a node. Only a file system lets its time be set. */
  Node adding(Node node, Attributes attributes) {
    Long millis = attributes.preserved().number(Attribute.TIMES);
    millis = millis != null ? millis : attributes.modifiedMillis();
    Preserved all = node.attributes().preserved().with(attributes.preserved());
    return node.with(
        nextNumber(),
        realDirectories && millis != null ? millis : node.modifiedMillis(),
        node.attributes().preserving(all));
  }

  Attributes attributes(Node node) {
    Attributes stored = node.attributes();
    return realDirectories
        ? PLAIN.preserving(
            stored.preserved().with(Attribute.TIMES, Long.toString(node.modifiedMillis())))
        : stored;
  }

  Entry entry(String path, Node node) {
    boolean isDirectory = path.equals(Names.asDirectory(path));
    Entry entry =
        isDirectory
            ? Entry.directory(path, node.modifiedMillis(), null)
            : Entry.file(path, node.bytes().length, node.modifiedMillis(), node.version(), null);
    if (!realDirectories) {
      return entry;
    }
    return (isDirectory ? entry.identifiedBy(root + node.id()) : entry)
        .listing(attributes(node).preserved());
  }

  @Nullable Entry exactly(String path) {
    Node node = nodes.get(path);
    return node == null ? null : entry(path, node);
  }

  @Nullable Entry stat(String path) {
    Entry found = exactly(realDirectories ? Names.withoutSlash(path) : path);
    String directory = Names.asDirectory(path);
    found = found != null ? found : exactly(directory);
    return found == null && hasChildren(directory) ? Entry.directory(directory, 0, null) : found;
  }

  boolean hasChildren(String directory) {
    String next = nodes.higherKey(directory);
    return next != null && next.startsWith(directory);
  }

  /** The listed version of a file. */
  Node listed(Entry file) throws StoreException {
    Node node = existing(file.path());
    if (file.isFile() && !node.version().equals(file.version())) {
      throw StoreException.changed(uri(file.path()));
    }
    return node;
  }

  Node existing(String path) throws StoreException {
    Node node = nodes.get(path);
    if (node == null) {
      throw StoreException.vanished(uri(path));
    }
    return node;
  }

  /** Up to so many entries that sort after a path. With {@code oneLevel}, of one directory. */
  List<Entry> page(String prefix, String after, boolean oneLevel, int limit) {
    List<Entry> page = new ArrayList<>();
    String last = after;
    for (var next : nodes.tailMap(Names.compare(after, prefix) > 0 ? after : prefix).entrySet()) {
      String path = next.getKey();
      if (!path.startsWith(prefix) || page.size() == limit) {
        break;
      }
      int slash = oneLevel ? path.indexOf('/', prefix.length()) : -1;
      String shown = slash < 0 ? path : path.substring(0, slash + 1);
      if (Names.compare(shown, last) > 0 && !(oneLevel && shown.equals(prefix))) {
        page.add(
            shown.equals(path) ? entry(path, next.getValue()) : Entry.directory(shown, 0, null));
        last = shown;
      }
    }
    return page;
  }

  void requireDirectory(String directory) throws StoreException {
    if (!realDirectories || nodes.containsKey(directory)) {
      return;
    }
    throw nodes.containsKey(Names.withoutSlash(directory))
        ? StoreException.notADirectory(uri(Names.withoutSlash(directory)))
        : new StoreException(StoreException.Kind.NOT_FOUND, uri(directory), "no such directory.");
  }

  void createDirectory(String path) throws StoreException {
    String directory = Names.asDirectory(path);
    if (nodes.containsKey(directory)) {
      return;
    }
    if (realDirectories) {
      createDirectory(Names.parent(directory));
      if (nodes.containsKey(Names.withoutSlash(directory))) {
        throw StoreException.notADirectory(uri(Names.withoutSlash(directory)));
      }
    }
    nodes.put(directory, create(new byte[0], PLAIN));
  }

  void publish(NewFile file, Node node) throws StoreException {
    String path = file.path();
    requireDirectory(Names.parent(path));
    if (realDirectories && nodes.containsKey(path + "/")) {
      throw StoreException.isADirectory(uri(path));
    }
    file.precondition().require(uri(path), exactly(path));
    nodes.put(path, node);
  }
}
