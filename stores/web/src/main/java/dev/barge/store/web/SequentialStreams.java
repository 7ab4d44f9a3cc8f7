package dev.barge.store.web;

import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.CRC32C;

/**
 * Serves a file's ranges, in order, from one reply. If that breaks, the next is read from its
 * start, and must repeat what the first gave.
 */
final class SequentialStreams implements AutoCloseable {
  private static final int SKIP_BYTES = 64 * 1024;

  private final RequestGate gate;
  private final Map<String, Paused> paused = new ConcurrentHashMap<>();

  /** The CRC32C of all that comes before an offset, by URL and offset. */
  private final Map<String, Long> passed = new ConcurrentHashMap<>();

  private record Paused(Download body, long position, CRC32C crc) {}

  SequentialStreams(RequestGate gate) {
    this.gate = gate;
  }

  Download read(WebClient.Url url, Entry file, ByteRange range, StoreCall<Download> opener)
      throws StoreException {
    Paused from = paused.remove(url.target());
    if (from != null && from.position() > range.offset()) {
      from.body().close();
      from = null;
    }
    Range stream =
        new Range(
            url, file, range, from != null ? from : new Paused(opener.run(), 0, new CRC32C()));
    try {
      stream.skipToStart();
      return stream;
    } catch (StoreException e) {
      stream.body.close();
      throw e;
    }
  }

  private final class Range implements Download {
    private final WebClient.Url url;
    private final Entry file;
    private final ByteRange range;
    private final Download body;
    private final CRC32C crc;
    private long position;
    private boolean closed;

    Range(WebClient.Url url, Entry file, ByteRange range, Paused from) {
      this.url = url;
      this.file = file;
      this.range = range;
      this.body = from.body();
      this.crc = from.crc();
      this.position = from.position();
    }

    void skipToStart() throws StoreException {
      byte[] unwanted = new byte[(int) Math.min(SKIP_BYTES, range.offset() - position)];
      while (position < range.offset()) {
        int count = read(unwanted, 0, (int) Math.min(unwanted.length, range.offset() - position));
        if (count < 0) {
          throw StoreException.changed(url.shown());
        }
        gate.received(count);
      }
      if (passed.getOrDefault(here(), crc.getValue()) != crc.getValue()) {
        throw StoreException.changed(url.shown());
      }
    }

    private String here() {
      return position + url.target();
    }

    @Override
    public Details details() {
      return body.details();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws StoreException {
      int count = body.read(buffer, offset, length);
      if (count > 0) {
        crc.update(buffer, offset, count);
        position += count;
      }
      return count;
    }

    @Override
    public void close() {
      if (closed) {
        return;
      }
      closed = true;
      if (position == range.end() && position < file.size()) {
        passed.put(here(), crc.getValue());
        paused.put(url.target(), new Paused(body, position, crc));
      } else {
        body.close();
      }
    }
  }

  @Override
  public void close() {
    paused.values().forEach(stream -> stream.body().close());
  }
}
