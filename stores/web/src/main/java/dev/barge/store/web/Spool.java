package dev.barge.store.web;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One temporary file for many downloads, since a descriptor each would run out. It has no name, so
 * not even a kill leaves it behind.
 */
final class Spool implements AutoCloseable {
  private @Nullable RandomAccessFile file;
  private long end;

  /** One download's bytes, which lie between those of others. */
  final class Saved {
    /** Where each run of bytes starts in the file, by where it starts in the download. */
    private final TreeMap<Long, Long> runs = new TreeMap<>();

    private long length;
    private long lastEnd = -1;

    long length() {
      return length;
    }

    void append(byte[] bytes, int count) throws StoreException {
      synchronized (Spool.this) {
        try {
          at(end).write(bytes, 0, count);
        } catch (IOException e) {
          throw StoreException.noScratchSpace("cannot save a download of unknown length here", e);
        }
        if (end != lastEnd) {
          runs.put(length, end);
        }
        length += count;
        end += count;
        lastEnd = end;
      }
    }

    void copy(long position, byte[] buffer, int offset, int count) throws StoreException {
      synchronized (Spool.this) {
        try {
          for (int done = 0; done < count; ) {
            long from = position + done;
            Map.Entry<Long, Long> run = Objects.requireNonNull(runs.floorEntry(from));
            int piece =
                (int)
                    Math.min(
                        count - done,
                        Objects.requireNonNullElse(runs.higherKey(from), length) - from);
            at(run.getValue() + from - run.getKey()).readFully(buffer, offset + done, piece);
            done += piece;
          }
        } catch (IOException e) {
          throw StoreException.noScratchSpace("cannot read a saved download here", e);
        }
      }
    }
  }

  Saved begin() {
    return new Saved();
  }

  private RandomAccessFile at(long position) throws IOException {
    if (file == null) {
      Path name = Files.createTempFile("barge-", ".download");
      try {
        file = new RandomAccessFile(name.toFile(), "rw");
      } finally {
        // Windows keeps a file that is open.
        if (!name.toFile().delete()) {
          name.toFile().deleteOnExit();
        }
      }
    }
    file.seek(position);
    return file;
  }

  @Override
  public synchronized void close() {
    try (RandomAccessFile unused = file) {
      // Closing frees its space.
    } catch (IOException ignored) {
      // Nothing more is wanted from it.
    }
  }
}
