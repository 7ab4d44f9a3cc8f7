package dev.barge.store.hadoop;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** What an {@link AppendUpload} needs of a file system, for the work files of one new file. */
public interface Appender {
  /** Something to write. */
  interface Bytes {
    void writeTo(OutputStream out) throws IOException;
  }

  /** The new file's. */
  String uri();

  StoreException explain(Throwable failure);

  /** As the store's listing would show it. */
  @Nullable Entry status(String work) throws IOException;

  boolean isOpen(String work) throws IOException;

  /** Starts to close a file, which ends its writer's stream. */
  void recover(String work) throws IOException;

  /** Writes and checks a file whose name is free. */
  Verification create(String work, Payload content) throws IOException;

  /** Adds to a file that was just seen to end where the range starts. */
  void append(String work, ByteRange range, Bytes content) throws IOException;

  /**
   * Whether DataNodes check what {@link #append} adds, and it can land nowhere but in its range.
   */
  boolean checksAppends();

  void truncate(String work, long length) throws IOException;

  boolean readsBack(Entry work, ByteRange range, Checksum crc32c) throws IOException;

  /** False if refused. */
  boolean rename(String from, String to) throws IOException;

  void delete(String work) throws StoreException;

  /** Gives a checked file its attributes and its name. */
  Receipt publish(String work) throws IOException;

  /** For a work file that is gone: an earlier try may have renamed it, and lost the reply. */
  Receipt publishedEarlier(Checksum crc32c) throws IOException;
}
