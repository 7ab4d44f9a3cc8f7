package dev.barge.store.s3;

import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The keys that a server over a tree of files, such as SeaweedFS, accepts and then stores under
 * another name or leaves out of listings.
 */
final class KeyNormalization {
  /** Stands for the end of a key. */
  private static final String END = "\0";

  private static final List<Shape> SHAPES =
      List.of(
          new Shape("a backslash", "a\\b", List.of("\\")),
          new Shape("an empty path component", "a//b", List.of("//")),
          new Shape(
              "a \".\" or \"..\" path component",
              "a/./b",
              List.of("/./", "/../", "/." + END, "/.." + END)),
          new Shape("a directory named .uploads", ".uploads/b", List.of("/.uploads/")),
          new Shape(
              "a directory whose name ends in .versions", "a.versions/b", List.of(".versions/")));

  private final Bucket bucket;
  private final Map<Shape, Boolean> kept = new ConcurrentHashMap<>();

  private record Shape(String description, String sample, List<String> signs) {
    String problem() {
      return "the server renames or hides a key with " + description;
    }
  }

  KeyNormalization(Bucket bucket) {
    this.bucket = bucket;
  }

  /** What such a server would do to the key, or null. */
  static @Nullable String problem(String key) {
    List<Shape> shapes = shapesOf(key);
    return shapes.isEmpty() ? null : shapes.get(0).problem();
  }

  /** A proxy may hide the server's name, so an unknown one is tried once with each shape. */
  void requireKept(String key) throws StoreException {
    if (bucket.isKnownServer()) {
      return;
    }
    for (Shape shape : shapesOf(key)) {
      if (!kept.containsKey(shape)) {
        kept.put(shape, keeps(shape, plainParent(key)));
      }
      if (Boolean.FALSE.equals(kept.get(shape))) {
        throw StoreException.invalid(
            bucket.uri(key), shape.problem() + ". Rename it, or --exclude it.");
      }
    }
  }

  /** Every planned name comes by here, so it takes no regular expression. */
  private static List<Shape> shapesOf(String key) {
    String text = "/" + key + END;
    List<Shape> shapes = new ArrayList<>();
    for (Shape shape : SHAPES) {
      for (String sign : shape.signs()) {
        if (text.contains(sign)) {
          shapes.add(shape);
        }
      }
    }
    return shapes;
  }

  private static String plainParent(String key) {
    String parent = Names.parent(key);
    return shapesOf(parent).isEmpty() ? parent : plainParent(parent);
  }

  /** The sample goes below a work file's name, where no other spelling of it can meet a file. */
  private boolean keeps(Shape shape, String directory) throws StoreException {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    String below =
        Names.workFile(directory, HexFormat.of().toHexDigits(random.nextLong()), random.nextLong())
            + "/";
    String key = below + shape.sample();
    // It comes first so that nothing is written where nothing could be learned.
    if (OrNull.ifDenied(() -> list(below)) == null) {
      return true;
    }
    bucket.call(
        Request.object("PUT", key)
            .headers(bucket.creating(key, Attributes.of(null)))
            .header("content-md5", Algorithm.MD5.newHasher().finish().base64()));
    try {
      return list(below).contains(key);
    } finally {
      // A copy needs no right to delete.
      OrNull.ifDenied(() -> bucket.call(Request.object("DELETE", key)));
    }
  }

  private List<String> list(String prefix) throws StoreException {
    PageRequest request = new PageRequest(prefix, false, 10, "", null);
    return bucket.page(request).entries().stream().map(Entry::path).toList();
  }
}
