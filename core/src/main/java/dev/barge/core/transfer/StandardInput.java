package dev.barge.core.transfer;

import dev.barge.core.list.Item;
import dev.barge.core.report.Progress;
import dev.barge.core.run.Workplace;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.ReadOnlyStore;
import dev.barge.store.Traits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Shows a stream as one empty file, so that it is placed and guarded as any source is. */
public final class StandardInput extends ReadOnlyStore {
  /** A stream that ends within this is written in one request. */
  private static final int SHORT_BYTES = 1 << 20;

  /** An upload is laid out for several times the likely size. */
  private static final long LONG_BYTES = 32L << 30;

  private static final String NAME = "standard input";

  private final BufferedInputStream in;
  private final long expectedBytes;

  /** No ledger may take it for an earlier run's stream. */
  private final Entry file =
      Entry.file("-", 0, System.currentTimeMillis(), UUID.randomUUID().toString(), null);

  /** {@code expectedBytes} is 0 if the size is not known. */
  public StandardInput(InputStream in, long expectedBytes) {
    this.in = new BufferedInputStream(in);
    this.expectedBytes = expectedBytes;
  }

  /** Waits for the stream's start. */
  Recipe recipe(Item item, Progress progress) throws IOException {
    in.mark(SHORT_BYTES + 1);
    int start = in.readNBytes(SHORT_BYTES).length;
    in.reset();
    return new Draining(
        item, start < SHORT_BYTES ? start : Math.max(LONG_BYTES, expectedBytes), progress);
  }

  private record Draining(Item item, long likelyBytes, Progress progress) implements Recipe {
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
    public void make(Inputs inputs, OutputStream out, Workplace workplace) throws IOException {
      inputs.next().close();
      InputStream in = ((StandardInput) item.store()).in;
      byte[] buffer = new byte[1 << 16];
      for (int count = 0; count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
        progress.streamed(count);
      }
    }
  }

  @Override
  public Traits traits() {
    return Traits.fileSystem(Long.MAX_VALUE, Traits.Requests.NONE);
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
    return new Download() {
      @Override
      public Details details() {
        return Details.of(file);
      }

      @Override
      public int read(byte[] buffer, int offset, int length) {
        return -1;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void close() {}
}
