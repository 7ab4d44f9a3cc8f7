package dev.barge.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Writes a version 3 Hadoop archive of one part, for which Hadoop's tool would run a job. */
public final class Har {
  private Har() {}

  public static void write(List<DataFile> files, Path archive) throws IOException {
    Files.createDirectories(archive);
    Map<String, String> entries = new TreeMap<>();
    Map<String, Set<String>> children = new TreeMap<>();
    try (OutputStream part = Files.newOutputStream(archive.resolve("part-0"))) {
      long offset = 0;
      for (DataFile file : files) {
        try (InputStream in = file.open()) {
          in.transferTo(part);
        }
        String path = "/" + file.name();
        entries.put(path, "file part-0 " + offset + " " + file.size() + " " + properties(0644));
        addToParents(path, children);
        offset += file.size();
      }
    }
    children.forEach(
        (path, names) ->
            entries.put(path, "dir " + properties(0755) + " 0 0 " + String.join(" ", names)));
    writeIndexes(entries, archive);
  }

  private static void addToParents(String path, Map<String, Set<String>> children) {
    int slash = path.lastIndexOf('/');
    String parent = path.substring(0, Math.max(1, slash));
    children.computeIfAbsent(parent, key -> new TreeSet<>()).add(encode(path.substring(slash + 1)));
    if (slash > 0) {
      addToParents(parent, children);
    }
  }

  private static void writeIndexes(Map<String, String> entries, Path archive) throws IOException {
    List<String> paths = new ArrayList<>(entries.keySet());
    paths.sort(Comparator.comparingInt(Har::hash));
    StringBuilder lines = new StringBuilder();
    paths.forEach(path -> lines.append(encode(path) + " " + entries.get(path) + " \n"));
    Path index = Files.writeString(archive.resolve("_index"), lines);
    int lastHash = hash(paths.get(paths.size() - 1));
    Files.writeString(
        archive.resolve("_masterindex"), "3 \n0 " + lastHash + " 0 " + Files.size(index) + " \n");
  }

  private static int hash(String path) {
    return path.hashCode() & Integer.MAX_VALUE;
  }

  private static String properties(int mode) {
    return encode(LocalSite.LONG_AGO.toMillis() + " " + mode + " bench bench");
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
