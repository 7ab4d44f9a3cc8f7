package dev.barge.core.write;

import dev.barge.core.list.Item;
import dev.barge.store.Attributes;
import dev.barge.store.BufferedWrites;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Tagging;
import java.io.Serializable;

/** All that it takes, on any machine, to write one file's copy. */
public record CopySpec(Item item, WriteSpec write) implements Serializable {
  public Store source() {
    return item.store();
  }

  public Entry file() {
    return item.entry();
  }

  public Store target() {
    return write.target();
  }

  /** The attributes that came with the bytes, and the tags if the copy can have them. */
  Attributes attributesIn(Details details) throws StoreException {
    return details.tagged()
            && Tagging.keepsTags(target())
            && write.attributePolicy().replacement() == null
        ? details.attributes().tagged(Tagging.tags(source(), file()))
        : details.attributes();
  }

  NewFile newFile(Attributes read) throws StoreException {
    return write.newFile(
        file().size(), write.attributePolicy().of(item, read, target(), write.path()));
  }

  long memoryToWrite(long length, Preserved layout) throws StoreException {
    return BufferedWrites.memoryToWrite(target(), write.path(), length, layout);
  }
}
