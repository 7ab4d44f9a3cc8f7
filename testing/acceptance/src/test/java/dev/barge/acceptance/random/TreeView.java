package dev.barge.acceptance.random;

import dev.barge.acceptance.support.Subtree;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads a tree that Barge may be changing, and each version of a file only once. */
final class TreeView {
  private final Subtree tree;
  private final Map<String, String> contents = new HashMap<>();

  TreeView(Subtree tree) {
    this.tree = tree;
  }

  /** As {@link Site#describe} gives it. */
  Optional<String> content(String name) throws IOException {
    for (String stamp = tree.stamp(name); !stamp.isEmpty(); stamp = tree.stamp(name)) {
      String version = name + " " + stamp;
      if (contents.containsKey(version)) {
        return Optional.of(contents.get(version));
      }
      // An HDFS reader finds blocks by name, so it could go on in the file that replaces its own.
      try {
        String content = Site.describe(tree.bytes(name));
        if (tree.stamp(name).equals(stamp)) {
          contents.put(version, content);
          return Optional.of(content);
        }
      } catch (IOException | IllegalArgumentException e) {
        if (tree.stamp(name).equals(stamp)) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  /** The files with their contents, and the empty directories. */
  SortedMap<String, String> leaves() throws IOException {
    SortedMap<String, String> all = new TreeMap<>();
    for (String name : tree.names()) {
      (name.endsWith("/") ? Optional.of("") : content(name)).ifPresent(text -> all.put(name, text));
    }
    return withoutFullDirectories(all);
  }

  static SortedMap<String, String> withoutFullDirectories(Map<String, String> tree) {
    TreeMap<String, String> sorted = new TreeMap<>(tree);
    SortedMap<String, String> leaves = new TreeMap<>(tree);
    for (String name : sorted.keySet()) {
      String next = sorted.higherKey(name);
      if (name.endsWith("/") && next != null && next.startsWith(name)) {
        leaves.remove(name);
      }
    }
    return leaves;
  }
}
