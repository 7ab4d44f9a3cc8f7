package dev.barge.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file being written in parts, from many threads. Nothing shows until it is published. In object
 * stores and on local disk, any process that has taken it up may write parts or publish.
 */
public interface Upload {
  /** The length of every part but the last. */
  long partBytes();

  /** Whether a part can be written only once all before it are. */
  default boolean inSequence() {
    return false;
  }

  /** What {@link Store#resume} needs to find this upload again. It holds no secret. */
  String token();

  /** Whether the store still has exactly this part, which an earlier run wrote. */
  boolean holds(int index, Part part) throws StoreException;

  /** Work files that hold the parts' bytes in order, to read back. Empty if the store has none. */
  default List<Entry> workFiles(List<Part> parts) throws StoreException {
    return List.of();
  }

  /** Writes a part, counted from 0. Parts come in any order, and one may be written again. */
  Part write(int index, Payload content) throws StoreException;

  /** Has the server copy a part. Null if it cannot, and the caller must send the bytes. */
  default @Nullable Part copy(int index, Store source, Entry file, ByteRange range)
      throws StoreException {
    return null;
  }

  /** Puts the whole file under its name. Safe to repeat when the outcome was not learned. */
  Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException;

  /** Removes what was written and not published. */
  void abort() throws StoreException;

  /** For an upload that is of no more use: having no right to abort must not bar the next. */
  default void abortIfAllowed() throws StoreException {
    try {
      abort();
    } catch (StoreException e) {
      e.throwUnless(StoreException.Kind.DENIED);
    }
  }
}
