package dev.barge.store.azure;

import dev.barge.store.Names;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** The names that Azure keeps exactly, on accounts of either kind. */
final class BlobNames {
  private static final int MAX_CHARACTERS = 1024;
  private static final int MAX_SEGMENTS = 254;

  /** In an account with a hierarchical namespace, which an empty listing does not reveal. */
  private static final int MAX_HIERARCHICAL_SEGMENTS = 61;

  private BlobNames() {}

  /** A failure for a name that the server has refused, with the likely cause if that is depth. */
  static StoreException explain(StoreException refusal, String name) {
    return name.split("/", -1).length <= MAX_HIERARCHICAL_SEGMENTS
        ? refusal
        : refusal.adding(
            "With a hierarchical namespace, a name has at most %s components."
                .formatted(MAX_HIERARCHICAL_SEGMENTS));
  }

  /** Why Azure would refuse or change this name, or null. */
  static @Nullable String problem(String name) {
    if (name.length() > MAX_CHARACTERS) {
      return "a blob's name is at most " + MAX_CHARACTERS + " characters long";
    }
    for (int i = 0; i < name.length(); i++) {
      char unit = name.charAt(i);
      if (unit == '\\') {
        return "Azure turns a backslash into a slash";
      }
      if (Character.isISOControl(unit)) {
        return "a blob's name cannot hold a control character";
      }
    }
    String[] segments = name.split("/", -1);
    for (String segment : segments) {
      if (segment.isEmpty() || segment.endsWith(".")) {
        return "Azure may change a path component that is empty or ends in a dot";
      }
    }
    return segments.length > MAX_SEGMENTS
        ? "a blob's name has at most " + MAX_SEGMENTS + " components"
        : null;
  }

  /** Whether a request for this name, or this directory's, may be answered for another. */
  static boolean mayBeChanged(String name) {
    return problem(Names.withoutSlash(name)) != null;
  }

  /** Keeps a write from landing under another name, where no plan has looked at this one. */
  static void require(Container container, String name) throws StoreException {
    String problem = problem(name);
    if (problem != null) {
      throw StoreException.invalid(
          container.uri(name), "cannot be written: " + problem + ". Choose another name.");
    }
  }
}
