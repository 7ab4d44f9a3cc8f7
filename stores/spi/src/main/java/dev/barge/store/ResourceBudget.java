package dev.barge.store;

import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the open files and threads that the system leaves this process. They are counted once,
 * so running out of them is still possible, and {@link #shortage} tells that from other failures.
 */
public final class ResourceBudget {
  /** For what a job opens once: its state and records, a store's jars, and Java's own files. */
  private static final int FILES_SET_ASIDE = 20;

  /** For a job's timers, Hadoop's, and those that a signal needs to be heard. */
  private static final int THREADS_SET_ASIDE = 16;

  private static final int FEWEST_FILES = FILES_SET_ASIDE + 8;
  private static final int FEWEST_THREADS = THREADS_SET_ASIDE + 4;

  private static final String MORE_FILES = "Raise the limit, as with ulimit -n 4096.";
  private static final String MORE_THREADS =
      "Raise ulimit -u, or the container's limit on processes.";

  private static final int FILES = ProcessLimits.filesLeft();
  private static final int THREADS = ProcessLimits.threadsLeft();

  private static volatile int tasks = tasksWith(1, 0);

  private ResourceBudget() {}

  /** Refuses limits under which not even one file at a time could be copied. */
  public static void require() throws StoreException {
    if (FILES < FEWEST_FILES) {
      throw StoreException.invalid(
          "the limit on open files",
          "is at least " + (FEWEST_FILES - FILES) + " too low to run. " + MORE_FILES);
    }
    if (THREADS < FEWEST_THREADS) {
      throw StoreException.invalid(
          "the limit on threads",
          "is at least " + (FEWEST_THREADS - THREADS) + " too low to run. " + MORE_THREADS);
    }
  }

  /** How many tasks fit at once, each with half a listing and half a helper beside it. */
  public static int tasks() {
    return tasks;
  }

  /** How many unused connections may be kept. */
  public static int idleConnections() {
    return Math.max(1, (FILES - FILES_SET_ASIDE) / 4);
  }

  /** Tells of a client library that takes more than one file and no thread for each stream. */
  public static synchronized void expectStreamsOf(int files, int threads) {
    tasks = Math.min(tasks, tasksWith(files, threads));
  }

  private static int tasksWith(int filesOfStream, int threadsOfStream) {
    // A task and its half of a helper each write a stream. The rest is for reading and listing.
    double byFiles = (FILES - FILES_SET_ASIDE - idleConnections()) / (3 + 1.5 * filesOfStream);
    double byThreads = (THREADS - THREADS_SET_ASIDE) / (2 + 1.5 * threadsOfStream);
    return (int) Math.max(1, Math.min(byFiles, byThreads));
  }

  /** The reason to give if the failure came of having run out, and otherwise null. */
  public static @Nullable String shortage(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String words = root instanceof FileSystemException file ? file.getReason() : root.getMessage();
    // A server's own shortage comes in an exception of a library's or of ours.
    if (words == null || !root.getClass().getName().startsWith("java.")) {
      return null;
    }
    if (root instanceof OutOfMemoryError && words.contains("native thread")) {
      return "no more threads can be started. " + MORE_THREADS;
    }
    return words.contains("Too many open files") ? "too many open files. " + MORE_FILES : null;
  }
}
