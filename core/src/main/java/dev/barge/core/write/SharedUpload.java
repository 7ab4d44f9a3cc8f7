package dev.barge.core.write;

import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Task;
import dev.barge.core.state.UploadTable.Written;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Upload;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** An upload as its parts' tasks hold it. In another process it is taken up again, once. */
final class SharedUpload implements Task.Shared {
  private final long key = ThreadLocalRandom.current().nextLong() | 1;
  private final Store store;
  private final NewFile file;
  private final String token;
  private final long partBytes;

  /** An earlier run's first part, from which some stores tell the length of all. */
  private final Map<Integer, Part> first = new HashMap<>();

  private final ReentrantLock opening = new ReentrantLock();

  /** Null in another process. */
  private final transient @Nullable Map<Integer, Written> earlier;

  private transient volatile @Nullable Upload upload;

  SharedUpload(Store store, NewFile file, Upload upload, Map<Integer, Written> earlier) {
    this.store = store;
    this.file = file;
    this.token = upload.token();
    this.partBytes = upload.partBytes();
    this.upload = upload;
    this.earlier = earlier;
    Written recorded = earlier.get(0);
    if (recorded != null && upload.inSequence()) {
      first.put(0, recorded.part());
    }
  }

  @Override
  public long key() {
    return key;
  }

  boolean isOnWorker() {
    return earlier == null;
  }

  Preserved layout() {
    return file.attributes().preserved();
  }

  Upload open(Attempt attempt) throws StoreException {
    Upload open = upload;
    if (open != null) {
      return open;
    }
    attempt.excusing(() -> Threads.block(opening::lockInterruptibly));
    try {
      open = upload;
      if (open == null) {
        open = require(store.resume(file, token, first));
        upload = open;
      }
      return open;
    } finally {
      opening.unlock();
    }
  }

  /** The upload anew, knowing these parts as well as the earlier run's. */
  Upload resume(Map<Integer, Part> parts) throws StoreException {
    return require(resumeIfThere(parts));
  }

  @Nullable Upload resumeIfThere(Map<Integer, Part> parts) throws StoreException {
    Map<Integer, Part> all = new HashMap<>();
    Objects.requireNonNull(earlier).forEach((index, written) -> all.put(index, written.part()));
    all.putAll(parts);
    return store.resume(file, token, all);
  }

  private Upload require(@Nullable Upload resumed) throws StoreException {
    if (resumed == null
        || Math.min(resumed.partBytes(), file.size()) != Math.min(partBytes, file.size())) {
      throw StoreException.failed(
          store.uri(file.path()),
          "its upload is gone, or is not the same for every node. Check that nothing else aborts uploads, and that all nodes reach the same store.");
    }
    return resumed;
  }
}
