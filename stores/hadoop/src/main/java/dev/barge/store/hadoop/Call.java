package dev.barge.store.hadoop;

import java.io.IOException;

/** Work on a file system. */
public interface Call<T> {
  T run() throws IOException;

  /** The same with no result. */
  interface Action {
    void run() throws IOException;
  }

  static Call<Boolean> of(Action action) {
    return () -> {
      action.run();
      return true;
    };
  }

  /**
   * Cleans up after a failure, which may have been an interruption. If that fails too, the first
   * failure keeps the second, and the fallback is returned.
   */
  static <T> T after(Exception failure, T fallback, Call<T> cleanup) {
    boolean interrupted = Thread.interrupted();
    try {
      return cleanup.run();
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
      return fallback;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
