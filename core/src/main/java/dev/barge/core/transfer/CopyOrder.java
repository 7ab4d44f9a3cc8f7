package dev.barge.core.transfer;

import dev.barge.core.list.Item;
import dev.barge.store.Attributes;
import dev.barge.store.BufferedWrites;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Tagging;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** All that it takes, on any machine, to write one file's copy. */
record CopyOrder(
    Item item,
    Store target,
    String path,
    Dressing dressing,
    String owner,
    boolean durable,
    Precondition precondition)
    implements Serializable {
  CopyOrder over(@Nullable Entry file) {
    return new CopyOrder(item, target, path, dressing, owner, durable, Precondition.asListed(file));
  }

  /**
   * The source's attributes as they came with its bytes, and its tags if the copy can have them.
   */
  Attributes attributesIn(Details details) throws StoreException {
    return details.tagged() && Tagging.keepsTags(target) && dressing.replacement() == null
        ? details.attributes().tagged(Tagging.tags(source(), file()))
        : details.attributes();
  }

  Store source() {
    return item.store();
  }

  Entry file() {
    return item.entry();
  }

  String sourceUri() {
    return item.uri();
  }

  String targetUri() {
    return target.uri(path);
  }

  NewFile newFile(Attributes read) throws StoreException {
    return new NewFile(
        path, file().size(), dressing.of(item, read, target, path), owner, durable, precondition);
  }

  long memoryToWrite(long length, Preserved layout) throws StoreException {
    return BufferedWrites.memoryToWrite(target, path, length, layout);
  }
}
