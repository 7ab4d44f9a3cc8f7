package dev.barge.store.web;

import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Hasher;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Contents that came with the look at a file, kept so that they need not be fetched again. */
final class DownloadCache implements AutoCloseable {
  static final int SMALL_BYTES = 64 * 1024;
  private static final long MAX_MEMORY_BYTES = 32 << 20;

  private final Map<String, Cached> cached = new ConcurrentHashMap<>();
  private final AtomicLong memoryBytes = new AtomicLong();
  private final SpooledDownloads spooled = new SpooledDownloads();

  private interface Content {
    void copy(long position, byte[] buffer, int offset, int length) throws StoreException;
  }

  /** Fails if a download is not to be kept. */
  interface Validator {
    void accept(Checksum digest, long length) throws StoreException;
  }

  private record Cached(Entry file, Details details, Content content, boolean inMemory) {}

  /** Keeps a small file until it is read, if there is room. */
  void offer(WebClient.Url url, Entry file, Details details, byte[] bytes) {
    if (memoryBytes.get() + bytes.length <= MAX_MEMORY_BYTES) {
      memoryBytes.addAndGet(bytes.length);
      put(
          url,
          new Cached(
              file,
              details,
              (position, buffer, offset, length) ->
                  System.arraycopy(bytes, (int) position, buffer, offset, length),
              /* inMemory= */ true));
    }
  }

  /**
   * Saves a body of unknown length, whose digest becomes its version. A second request might get
   * another.
   */
  Entry spool(
      WebClient.Url url,
      String path,
      WebHeaders headers,
      Download body,
      RequestGate gate,
      Validator validator)
      throws StoreException {
    Hasher digest = Algorithm.SHA256.newHasher();
    SpooledDownloads.Saved saved = spooled.begin();
    byte[] buffer = new byte[SMALL_BYTES];
    for (int count = body.read(buffer, 0, buffer.length);
        count >= 0;
        count = body.read(buffer, 0, buffer.length)) {
      gate.received(count);
      digest.update(buffer, 0, count);
      saved.append(buffer, count);
    }
    Checksum sum = digest.finish();
    validator.accept(sum, saved.length());
    Entry file = Entry.file(path, saved.length(), headers.modifiedMillis(), sum.text(), null);
    put(url, new Cached(file, headers.details(), saved::copy, /* inMemory= */ false));
    return file;
  }

  private void put(WebClient.Url url, Cached content) {
    release(cached.put(url.target(), content));
  }

  /** The file as it was when it was fetched, or null. */
  @Nullable Entry entry(WebClient.Url url) {
    Cached content = cached.get(url.target());
    return content == null ? null : content.file();
  }

  boolean isSpooled(WebClient.Url url) {
    Cached content = cached.get(url.target());
    return content != null && !content.inMemory();
  }

  @Nullable Details details(WebClient.Url url) {
    Cached content = cached.get(url.target());
    return content == null ? null : content.details();
  }

  /** Null if the file must be fetched. */
  @Nullable Download read(WebClient.Url url, Entry file, ByteRange range) {
    Cached content = cached.get(url.target());
    if (content == null || !content.file().equals(file)) {
      return null;
    }
    // If these bytes turn out damaged, the next try must get new ones.
    if (content.inMemory()) {
      release(cached.remove(url.target()));
    }
    AtomicLong position = new AtomicLong(range.offset());
    Download.Reader reader =
        (buffer, offset, length) -> {
          content.content().copy(position.getAndAdd(length), buffer, offset, length);
          return length;
        };
    return Download.of(content.details(), reader, () -> {});
  }

  private void release(@Nullable Cached content) {
    if (content != null && content.inMemory()) {
      memoryBytes.addAndGet(-content.file().size());
    }
  }

  @Override
  public void close() {
    spooled.close();
  }
}
