package dev.barge.core.runtime;

import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work on the bytes of a file, which any machine can do. It may be stopped at any point and run
 * again elsewhere, so it decides nothing and records nothing: it only returns a receipt.
 *
 * <p>A task and its result must be serializable, apart from any {@link Store} or {@link TaskGroup}
 * in the task, for which a worker puts its own.
 */
public interface Task<R> extends Serializable {
  /** Does all the work on the calling thread, retries included. */
  R run(TaskGroup tasks, Meter meter) throws StoreException;

  /** What a failure that no store explains is about. */
  String uri();

  /** The directory in which it may leave work files if it is stopped. Null if it writes none. */
  default @Nullable String workDirectoryUri() {
    return null;
  }

  Size size();

  /** What it came to in the end. */
  default Size done(R result) {
    return size();
  }

  /** The machines that hold the bytes. Asked only of large tasks, and only if it matters. */
  default List<String> hosts() throws StoreException {
    return List.of();
  }

  /** Whether it needs something that only the client's process has. */
  default boolean staysHere() {
    return false;
  }

  /** What a task comes to, for balancing and for counters. */
  record Size(long filesCopied, long bytesCopied, long bytesChecked) {
    public static final Size NONE = new Size(0, 0, 0);

    public long bytes() {
      return bytesCopied + bytesChecked;
    }

    public Size plus(Size other) {
      return new Size(
          filesCopied + other.filesCopied,
          bytesCopied + other.bytesCopied,
          bytesChecked + other.bytesChecked);
    }
  }

  /** A piece of several tasks, of which a worker keeps one copy, along with its transient state. */
  interface Shared extends Serializable {
    long key();
  }
}
