package dev.barge.core.escape;

import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An upload to an {@link EscapedStore}. */
record EscapedUpload(EscapedStore store, Upload under) implements Upload {
  @Override
  public long partBytes() {
    return under.partBytes();
  }

  @Override
  public boolean inSequence() {
    return under.inSequence();
  }

  @Override
  public String token() {
    return under.token();
  }

  @Override
  public boolean holds(int index, Part part) throws StoreException {
    return under.holds(index, part);
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    return under.workFiles(parts).stream().map(store::original).toList();
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    return under.write(index, content);
  }

  @Override
  public @Nullable Part copy(int index, Store source, Entry file, ByteRange range)
      throws StoreException {
    return under.copy(index, EscapedStore.bare(source), EscapedStore.storedIn(source, file), range);
  }

  @Override
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    return under.publish(parts, crc32c);
  }

  @Override
  public void abort() throws StoreException {
    under.abort();
  }

  @Override
  public void abortIfAllowed() throws StoreException {
    under.abortIfAllowed();
  }
}
