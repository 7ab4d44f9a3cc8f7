package dev.barge.testkit.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** An empty place in a store, which tests fill and inspect through a client that is not Barge. */
public abstract class Site {
  private static final int MAX_TEXT_BYTES = 200;

  /** The kinds of store. */
  public enum Type {
    LOCAL,
    HDFS,
    MINIO,
    FAKE
  }

  public abstract String uri(String name);

  /** The settings that Barge needs to reach it. */
  public Map<String, String> settings() {
    return Map.of();
  }

  /** Null for the tests' own, which reaches nothing. */
  public @Nullable Map<String, String> environment() {
    return null;
  }

  public abstract void put(String name, byte[] bytes) throws IOException;

  public abstract void makeDirectory(String name) throws IOException;

  public abstract byte[] bytes(String name) throws IOException;

  /** Everything in the site, hidden files included. A directory's name ends in a slash. */
  public abstract List<String> names() throws IOException;

  /** The keys of uploads that the server keeps out of sight, if the site can tell. */
  public List<String> openUploads() {
    return List.of();
  }

  public void put(String name, String text) throws IOException {
    put(name, text.getBytes(UTF_8));
  }

  /** Makes files that hold their own names, and a directory for a name that ends in a slash. */
  public Site with(String... names) throws IOException {
    return with("", List.of(names));
  }

  public Site with(String directory, List<String> names) throws IOException {
    for (String name : names) {
      if (name.endsWith("/")) {
        makeDirectory(directory + name);
      } else {
        put(directory + name, directory + name);
      }
    }
    return this;
  }

  /** The files and empty directories below a directory, in a form that is the same in any store. */
  public SortedMap<String, String> tree(String directory) throws IOException {
    TreeSet<String> names = new TreeSet<>(names());
    SortedMap<String, String> tree = new TreeMap<>();
    for (String name : names) {
      String next = names.higher(name);
      boolean isDirectory = name.endsWith("/");
      boolean hasContents = isDirectory && next != null && next.startsWith(name);
      if (name.startsWith(directory) && !name.equals(directory) && !hasContents) {
        tree.put(name.substring(directory.length()), isDirectory ? "" : describe(bytes(name)));
      }
    }
    return tree;
  }

  public Set<String> leaves(String directory) throws IOException {
    return tree(directory).keySet();
  }

  /** Short content as it is, and long content by its checksum. */
  public static String describe(byte[] bytes) {
    if (bytes.length <= MAX_TEXT_BYTES) {
      return new String(bytes, UTF_8);
    }
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return bytes.length + " bytes with CRC32 " + crc.getValue();
  }

  public static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
