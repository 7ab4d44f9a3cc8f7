package dev.barge.core.write;

import dev.barge.core.list.Item;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Receipt;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** All that it takes, on any machine, to make one file out of others. */
record ProduceSpec(Producer producer, WriteSpec write, Map<String, String> tags)
    implements Serializable {
  /** {@code read} is what came with the first input, with the access that all of them allow. */
  Attributes attributes(Attributes read) throws StoreException {
    Item newest =
        Collections.max(
            producer.inputs(), Comparator.comparingLong(input -> input.entry().modifiedMillis()));
    return write
        .attributePolicy()
        .of(newest, producer.attributesFrom(read), write.target(), write.path());
  }

  NewFile newFile(long size, Attributes attributes) {
    return write.newFile(size, attributes.tagged(tags));
  }

  /**
   * Publishes, which fails unless the name is as it was listed or already has this very content, as
   * it does if a reply was lost or the task ran twice.
   */
  Receipt publish(TaskGroup tasks, long size, Checksum crc32c, StoreCall<Receipt> publishing)
      throws StoreException {
    try {
      return publishing.run();
    } catch (StoreException e) {
      Entry there =
          e.kind() == StoreException.Kind.PRECONDITION_FAILED ? write.whatIsInTheWay(tasks) : null;
      if (there == null || !holds(tasks, there, size, crc32c)) {
        throw e;
      }
      return new Receipt(Verification.READ_BACK, there.version());
    }
  }

  /** Call it before a record is written, which must not come to stand beside another's file. */
  void requireNameAsListed(TaskGroup tasks, long size, Checksum crc32c) throws StoreException {
    Entry there = tasks.statFile(write.target(), write.path());
    if (there == null || !holds(tasks, there, size, crc32c)) {
      write.precondition().require(write.uri(), there);
    }
  }

  private boolean holds(TaskGroup tasks, Entry there, long size, Checksum crc32c)
      throws StoreException {
    return there.size() == size
        && new ChecksumRead.InOrder(write.target(), List.of(there), Algorithm.CRC32C)
            .run(tasks, Meter.NONE)
            .equals(crc32c);
  }
}
