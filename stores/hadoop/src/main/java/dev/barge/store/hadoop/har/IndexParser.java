package dev.barge.store.hadoop.har;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.PercentEncoding;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.HeapBudget;
import dev.barge.store.Names;
import dev.barge.store.hadoop.har.Index.Directory;
import dev.barge.store.hadoop.har.Index.Fault;
import dev.barge.store.hadoop.har.Index.Member;
import dev.barge.store.hadoop.har.Index.Node;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link Index} from the lines of {@code _index}. Nothing in them is trusted: a line that
 * cannot be right becomes an entry that fails by name, at a path inside the archive.
 */
final class IndexParser {
  /** The fields before a directory's children, or a file's properties. */
  private static final int FIELDS = 5;

  /** As in HDFS. */
  private static final int MAX_DEPTH = 1000;

  private static final Set<String> NOT_NAMES = Set.of("", ".", "..");

  private final String directory;
  private final int format;
  private final Entry indexFile;
  private final Map<String, Entry> files;
  private final Map<String, Node> nodes = new HashMap<>();
  private final List<String> promised = new ArrayList<>();
  private final Map<String, String> homeless = new HashMap<>();
  private final Map<Access, Access> modes = new HashMap<>();
  private final HeapBudget budget = new HeapBudget();
  private boolean hasRoot;

  /** The paths that the lines stand for are longer than the lines, and have filled the share. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** What a line says of its file beyond its place. */
  private record Properties(long modifiedMillis, @Nullable Access access) {}

  /** {@code files} are those in the archive's directory, by name. */
  IndexParser(String directory, int format, Entry indexFile, Map<String, Entry> files) {
    this.directory = directory;
    this.format = format;
    this.indexFile = indexFile;
    this.files = files;
  }

  /** Throws IllegalArgumentException for a line that names nothing. */
  void add(String line) {
    String[] fields = line.stripTrailing().split(" ", -1);
    boolean isDirectory = fields.length >= FIELDS && fields[1].equals("dir");
    if (!isDirectory
        && (fields.length < FIELDS + (format == 3 ? 1 : 0) || !fields[1].equals("file"))) {
      throw new IllegalArgumentException();
    }
    String name = decode(fields[0]);
    if (isDirectory && name.equals("/")) {
      hasRoot = true;
      promise(directory, fields);
    } else if (!name.startsWith("/") || !isPlain(name.substring(1))) {
      homeless.put(name, "which is no path inside the archive.");
    } else {
      String path = directory + name.substring(1);
      nodes.merge(path, isDirectory ? directory(path, fields) : member(fields), IndexParser::both);
    }
  }

  private static Node both(Node first, Node second) {
    return first instanceof Directory && second instanceof Directory
        ? first
        : new Fault("is in the archive's index twice, so its content is in doubt.");
  }

  private static boolean isPlain(String name) {
    String[] components = name.split("/", -1);
    return components.length <= MAX_DEPTH && Collections.disjoint(List.of(components), NOT_NAMES);
  }

  private String decode(String field) {
    String text = format == 1 ? field : URLDecoder.decode(field, UTF_8);
    // The decoder puts this for bytes that are not UTF-8, which would change the name.
    if (text.indexOf('\uFFFD') >= 0 && !field.contains("%EF%BF%BD")) {
      throw new IllegalArgumentException();
    }
    return text;
  }

  private Node directory(String path, String[] fields) {
    promise(path + "/", fields);
    Properties properties = properties(format == 3 ? fields[2] : null, null);
    return new Directory(properties.modifiedMillis(), properties.access());
  }

  private void promise(String parent, String[] fields) {
    for (int i = FIELDS; i < fields.length; i++) {
      String child = decode(fields[i]);
      if (!budget.take(parent + child)) {
        throw new TooLarge();
      }
      if (isPlain(child) && !child.contains("/")) {
        promised.add(parent + child);
      } else {
        homeless.putIfAbsent(
            "/" + parent.substring(directory.length()) + child,
            "which is no path inside the archive.");
      }
    }
  }

  private Node member(String[] fields) {
    long offset = Long.parseLong(fields[3]);
    long length = Long.parseLong(fields[4]);
    Entry part = files.get(fields[2]);
    if (part == null || !part.isFile()) {
      return new Fault("is in " + fields[2] + ", which the archive does not have. Restore it.");
    }
    if (offset < 0 || length < 0 || length > part.size() - offset) {
      return new Fault(
          "is said to be %d bytes at %d of %s, which has %d. The archive is damaged."
              .formatted(length, offset, fields[2], part.size()));
    }
    Properties properties = properties(format == 3 ? fields[FIELDS] : null, part);
    return new Member(part, offset, length, properties.modifiedMillis(), properties.access());
  }

  /** A member is open to nobody whom its recorded mode, or the part that holds it, keeps out. */
  private Properties properties(@Nullable String field, @Nullable Entry part) {
    String[] words = field == null ? new String[0] : decode(field).split(" ", -1);
    Access ofPart = part == null ? null : part.access();
    if (words.length < 4) {
      return new Properties((part == null ? indexFile : part).modifiedMillis(), ofPart);
    }
    Access access =
        Access.both(new Access(Integer.parseInt(words[1]) & 0777, decode(words[3])), ofPart);
    return new Properties(
        Long.parseLong(words[0]),
        access == null ? null : modes.computeIfAbsent(access, same -> same));
  }

  /** A file in the archive's directory that is not part of the archive. */
  void stray(String name) {
    putAtTop(
        Names.withoutSlash(name),
        "lies in the archive's directory, but is not in the archive. Copy it without --unpack-har.");
  }

  private void putAtTop(String wanted, String problem) {
    String path = directory + wanted;
    while (nodes.putIfAbsent(path, new Fault(problem)) != null) {
      path += "~";
    }
  }

  /** Throws IllegalArgumentException, with what the index lacks, if it is no tree at all. */
  Index finish() {
    if (!hasRoot) {
      throw new IllegalArgumentException("has no root directory");
    }
    for (String path : promised) {
      nodes.putIfAbsent(
          path, new Fault("is named by its directory, but has no line in the archive's index."));
    }
    List<String> orphans = nodes.keySet().stream().filter(path -> !hasParent(path)).toList();
    for (String path : orphans) {
      nodes.remove(path);
      homeless.put("/" + path.substring(directory.length()), "but its directory is not.");
    }
    homeless.forEach(
        (name, why) ->
            putAtTop(
                PercentEncoding.encode(name).replaceFirst("^\\.|^$", "%2E"),
                "is in the archive's index as \"" + name + "\", " + why));
    Map<String, List<String>> children = new HashMap<>();
    for (String path : nodes.keySet()) {
      children.computeIfAbsent(Names.parent(path), parent -> new ArrayList<>()).add(path);
    }
    return new Index(nodes, children);
  }

  private boolean hasParent(String path) {
    for (String above = Names.parent(path); !above.equals(directory); above = Names.parent(above)) {
      if (!(nodes.get(Names.withoutSlash(above)) instanceof Directory)) {
        return false;
      }
    }
    return true;
  }
}
