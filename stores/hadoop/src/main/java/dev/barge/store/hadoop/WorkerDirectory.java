package dev.barge.store.hadoop;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;

/** A worker's private directory, which goes when the worker exits. Nothing in it is a secret. */
public final class WorkerDirectory {
  private static @Nullable Path directory;

  private WorkerDirectory() {}

  public static synchronized Path get() throws StoreException {
    if (directory == null) {
      try {
        Path made = Files.createTempDirectory("barge-worker-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtil.fullyDelete(made.toFile())));
        directory = made;
      } catch (IOException e) {
        throw unwritable(e);
      }
    }
    return directory;
  }

  public static StoreException unwritable(Exception error) {
    return error instanceof StoreException known
        ? known
        : StoreException.failed(
            System.getProperty("java.io.tmpdir"),
            "a worker cannot keep its files here: %s. Check the node's disk."
                .formatted(StoreException.summary(error)),
            error);
  }
}
