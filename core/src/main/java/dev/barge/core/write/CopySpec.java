package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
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
public record CopySpec(
    Item item,
    Store target,
    String path,
    AttributePolicy attributePolicy,
    String owner,
    boolean durable,
    Precondition precondition)
    implements Serializable {
  CopySpec over(@Nullable Entry file) {
    return new CopySpec(
        item, target, path, attributePolicy, owner, durable, Precondition.asListed(file));
  }

  /**
   * The source's attributes as they came with its bytes, and its tags if the copy can have them.
   */
  Attributes attributesIn(Details details) throws StoreException {
    return details.tagged() && Tagging.keepsTags(target) && attributePolicy.replacement() == null
        ? details.attributes().tagged(Tagging.tags(source(), file()))
        : details.attributes();
  }

  public Store source() {
    return item.store();
  }

  public Entry file() {
    return item.entry();
  }

  public String sourceUri() {
    return item.uri();
  }

  String targetUri() {
    return target.uri(path);
  }

  NewFile newFile(Attributes read) throws StoreException {
    return new NewFile(
        path,
        file().size(),
        attributePolicy.of(item, read, target, path),
        owner,
        durable,
        precondition);
  }

  long memoryToWrite(long length, Preserved layout) throws StoreException {
    return BufferedWrites.memoryToWrite(target, path, length, layout);
  }
}
