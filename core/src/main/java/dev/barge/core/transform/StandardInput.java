package dev.barge.core.transform;

import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.Destination;
import dev.barge.core.write.Producer;
import dev.barge.core.write.Transform;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Traits;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Shows a stream as one empty file, so that it is placed and guarded as any source is. */
public final class StandardInput extends ReadOnlyStore {
  /** A stream that ends within this is written in one request. */
  private static final int SHORT_BYTES = 1 << 20;

  /** An upload is laid out for several times the likely size. */
  private static final long LONG_BYTES = 32L << 30;

  private static final String NAME = "standard input";

  private final InputStream in;
  private final byte[] buffer = new byte[SHORT_BYTES];
  private int filled;
  private final long expectedBytes;

  /** No ledger may take it for an earlier run's stream. */
  private final Entry file =
      Entry.file("-", 0, System.currentTimeMillis(), UUID.randomUUID().toString(), null);

  /** {@code expectedBytes} is 0 if the size is not known. */
  public StandardInput(InputStream in, long expectedBytes) {
    this.in = in;
    this.expectedBytes = expectedBytes;
  }

  /** Writes out the stream that a source of this store stands for. */
  public record Drain() implements Transform {
    @Override
    public String id(Entry source) {
      return "";
    }

    /** Waits for the stream's start. */
    @Override
    public Producer producer(Item source, Destination destination) throws StoreException {
      StandardInput input = (StandardInput) source.store();
      input.fill(destination.tasks());
      long likely =
          input.filled < SHORT_BYTES ? input.filled : Math.max(LONG_BYTES, input.expectedBytes);
      return new Draining(source, likely, destination.progress());
    }

    /** It cannot be read twice, so any file counts as one that differs. */
    @Override
    public Promise<Verdict> compare(TaskGroup tasks, Item source, Item copy) {
      return Promise.of(new Verdict(Verification.NONE, false));
    }

    @Override
    public boolean isStream() {
      return true;
    }
  }

  /** On another thread, since a job that is stopped cannot interrupt the read. */
  private void fill(TaskGroup tasks) throws StoreException {
    Future<Integer> reading = tasks.readAhead(this::read);
    filled = tasks.call(NAME, attempt -> attempt.excusing(() -> Threads.await(reading)));
  }

  private int read() throws StoreException {
    try {
      return in.readNBytes(buffer, 0, buffer.length);
    } catch (IOException e) {
      throw StoreException.failed(NAME, "cannot be read: " + StoreException.summary(e) + ".", e);
    }
  }

  /** Reads no further than the first end, since a terminal would wait for another. */
  private void drainTo(OutputStream out, TaskGroup tasks, Progress progress) throws IOException {
    for (; ; fill(tasks)) {
      out.write(buffer, 0, filled);
      progress.streamed(filled);
      if (filled < buffer.length) {
        return;
      }
    }
  }

  private record Draining(Item item, long likelyBytes, Progress progress) implements Producer {
    @Override
    public List<Item> inputs() {
      return List.of(item);
    }

    @Override
    public long workingBytes() {
      return SHORT_BYTES;
    }

    @Override
    public boolean isRepeatable() {
      return false;
    }

    @Override
    public void make(InputFiles inputs, OutputStream out, TaskGroup tasks) throws IOException {
      inputs.next().close();
      ((StandardInput) item.store()).drainTo(out, tasks, progress);
    }
  }

  @Override
  public Traits traits() {
    return Traits.fileSystem(Traits.Parts.of(Long.MAX_VALUE), Traits.Requests.NONE);
  }

  @Override
  public String identity() {
    return NAME;
  }

  @Override
  public String uri(String path) {
    return NAME;
  }

  @Override
  public String resolve(String typedPath) {
    return file.path();
  }

  @Override
  public @Nullable Entry stat(String path) {
    return path.equals(file.path()) ? file : null;
  }

  @Override
  public Listing children(String directory) {
    return () -> null;
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return null;
  }

  @Override
  public Download read(Entry entry, ByteRange range) {
    return Download.of(Details.of(file), (buffer, offset, length) -> -1, () -> {});
  }

  @Override
  public void close() {}
}
