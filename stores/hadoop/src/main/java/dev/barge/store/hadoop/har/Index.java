package dev.barge.store.hadoop.har;

import dev.barge.store.Access;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an archive holds, by the paths that its members have below its directory.
 *
 * @param nodes by path, with no trailing slash
 */
record Index(Map<String, Node> nodes, Map<String, List<String>> children) {
  static final String VERSION_PREFIX = "har:";

  private static final int PAGE_ENTRIES = 1000;

  /** Something in the archive. */
  interface Node {
    Entry at(String path);
  }

  /** A file: a range of a part. */
  record Member(Entry part, long offset, long length, long modifiedMillis, @Nullable Access access)
      implements Node {
    String version() {
      return VERSION_PREFIX
          + Names.last(part.path())
          + ":"
          + offset
          + ":"
          + length
          + ":"
          + part.version();
    }

    ByteRange inPart(ByteRange range) {
      return new ByteRange(offset + range.offset(), range.length());
    }

    @Override
    public Entry at(String path) {
      return Entry.file(path, length, modifiedMillis, version(), access);
    }
  }

  record Directory(long modifiedMillis, @Nullable Access access) implements Node {
    @Override
    public Entry at(String path) {
      return Entry.directory(path, modifiedMillis, access);
    }
  }

  /** Something that cannot be unpacked, and fails alone. */
  record Fault(String problem) implements Node {
    @Override
    public Entry at(String path) {
      return Entry.unusable(path, problem);
    }
  }

  @Nullable Entry entry(String path) {
    String name = Names.withoutSlash(path);
    Node node = nodes.get(name);
    return node == null ? null : node.at(name);
  }

  @Nullable Member member(String path) {
    return nodes.get(path) instanceof Member member ? member : null;
  }

  Listing children(String directory) {
    Iterator<String> paths = children.getOrDefault(directory, List.of()).iterator();
    return () -> {
      List<Entry> page = new ArrayList<>();
      while (paths.hasNext() && page.size() < PAGE_ENTRIES) {
        page.add(Objects.requireNonNull(entry(paths.next())));
      }
      return page.isEmpty() ? null : page;
    };
  }
}
