package dev.barge.store.hadoop.fs;

import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.HadoopErrors;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.AccessDeniedException;
import java.util.regex.Pattern;

/** Explains the failures of file systems that Barge knows only by Hadoop's interface. */
public final class FsErrors {
  /** Connectors to object stores report refused keys as a plain IOException with the code. */
  private static final Pattern REFUSED =
      Pattern.compile(
          "(?<![/\\w])(?:AccessDenied|InvalidAccessKeyId|SignatureDoesNotMatch"
              + "|SecurityTokenExpired|403 Forbidden)(?![/\\w])");

  private FsErrors() {}

  /** Reports any failure as the URI's. */
  public static <T> T translating(String uri, Call<T> call) throws StoreException {
    try {
      return call.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      throw explain(uri, e);
    }
  }

  public static StoreException explain(String uri, Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof StoreException known) {
        return known;
      }
      String summary = StoreException.summary(cause);
      if (cause instanceof LinkageError || cause instanceof ClassNotFoundException) {
        return StoreException.invalid(
            uri,
            ("its file system's code cannot be loaded (%s: %s). Give --libjars every jar that"
                    + " it needs, for this platform.")
                .formatted(cause.getClass().getSimpleName(), summary),
            error);
      }
      if (cause instanceof UnsupportedOperationException) {
        return StoreException.failed(
            uri, "the file system does not support this: " + summary + ".", error);
      }
      if (cause instanceof AccessDeniedException || REFUSED.matcher(summary).find()) {
        return StoreException.denied(
            uri, "access denied: " + summary + ". Check the keys and their permissions.", error);
      }
      if (cause instanceof ConnectException) {
        return StoreException.unavailable(
            uri, summary + ". Check the address and the endpoint.", error);
      }
    }
    return HadoopErrors.translate(uri, (Exception) error);
  }
}
