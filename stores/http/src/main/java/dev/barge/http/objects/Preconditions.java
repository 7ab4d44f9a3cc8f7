package dev.barge.http.objects;

import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds writes to their preconditions: by the server's own condition, or else by a last look. */
public record Preconditions(ObjectStore store) {

  /** How a server is told a condition. */
  public interface Syntax {
    /** Headers or parameters, or none if it has no such condition. Null asks for a free name. */
    Map<String, String> of(@Nullable String version);
  }

  /** HTTP's own conditions, with this text on each side of an ETag. */
  public static Syntax byEtag(String quote) {
    return version ->
        version == null
            ? Map.of("if-none-match", "*")
            : Map.of("if-match", quote + version + quote);
  }

  /** Empty if the server has nothing to check, or cannot be told what. */
  public static Map<String, String> condition(Precondition precondition, Syntax syntax) {
    Entry file = precondition.file();
    if (!precondition.applies() || (file != null && file.version().isEmpty())) {
      return Map.of();
    }
    return syntax.of(file == null ? null : file.version());
  }

  /** For a server that is known to check the conditions that it has. */
  public <T> T enforce(
      String key, Precondition precondition, Syntax syntax, Request.Sender<T> write)
      throws StoreException {
    Map<String, String> condition = condition(precondition, syntax);
    if (condition.isEmpty()) {
      check(key, precondition);
      return write.send(condition);
    }
    try {
      return write.send(condition);
    } catch (StoreException e) {
      throw isUnmet(e, key, precondition) ? StoreException.preconditionFailed(store.uri(key)) : e;
    }
  }

  /** Whether the server refused over a precondition on the target, and not on a source. */
  public boolean isUnmet(StoreException failure, String key, Precondition precondition) {
    ServerError error = ServerError.causeOf(failure);
    boolean deleted =
        precondition.file() != null
            && failure.kind() == Kind.NOT_FOUND
            && error != null
            && !error.code().matches("NoSuchUpload|SourcePathNotFound");
    return failure.subject().equals(store.uri(key))
        && (deleted
            || failure.kind() == Kind.CHANGED
            || failure.kind() == Kind.PRECONDITION_FAILED);
  }

  /** Fails unless the precondition holds now. */
  public void check(String key, Precondition precondition) throws StoreException {
    if (!precondition.applies()) {
      return;
    }
    Entry file = precondition.file();
    try {
      // With no version, times are compared, and headers have them only to the second.
      precondition.require(
          store.uri(key), file != null && file.version().isEmpty() ? store.listed(key) : find(key));
    } catch (StoreException e) {
      throw e.lacksRight()
          ? e.adding(
              "The server is not known to guard what has the name, so only --overwrite writes with no look.")
          : e;
    }
  }

  /** What has the key. */
  public @Nullable Entry find(String key) throws StoreException {
    return store.find(key);
  }
}
