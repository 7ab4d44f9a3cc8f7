package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.list.Item;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.transform.Recompression;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Precondition;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that it takes, on any machine, to make one file out of others.
 *
 * @param precondition what the file may replace
 */
public record WriteSpec(
    Producer producer,
    Store target,
    String path,
    AttributePolicy attributePolicy,
    String owner,
    boolean durable,
    Precondition precondition,
    Map<String, String> tags)
    implements Serializable {
  /** These say how the input's bytes are to be taken, and would be wrong. */
  private static final List<String> OF_THE_BYTES = List.of("content-encoding", "content-type");

  String uri() {
    return target.uri(path);
  }

  /** {@code read} is what came with the first input, with the access that all of them allow. */
  Attributes attributes(Attributes read) throws StoreException {
    List<Item> inputs = producer.inputs();
    if (producer instanceof Recompression) {
      return attributePolicy.of(inputs.get(0), ofRecompressed(read), target, path);
    }
    Item newest =
        Collections.max(inputs, Comparator.comparingLong(input -> input.entry().modifiedMillis()));
    return attributePolicy.of(newest, Attributes.of(read.access()), target, path);
  }

  public static Attributes ofRecompressed(Attributes read) {
    Map<String, String> headers = new HashMap<>(read.contentHeaders());
    headers.keySet().removeAll(OF_THE_BYTES);
    return read.withHeaders(headers);
  }

  /** The same, for a file that this job has itself put under the name. */
  WriteSpec replacing(Entry own) {
    return new WriteSpec(
        producer, target, path, attributePolicy, owner, durable, Precondition.asListed(own), tags);
  }

  /**
   * Publishes, which fails unless the name is as it was listed or already has this very content, as
   * it does if a reply was lost or the task ran twice.
   */
  Receipt publish(TaskGroup tasks, long size, Checksum crc32c, Attempt.Wait<Receipt> publishing)
      throws StoreException {
    try {
      return publishing.get();
    } catch (StoreException e) {
      Entry there =
          e.kind() == StoreException.Kind.PRECONDITION_FAILED
              ? FileWrite.whatIsInTheWay(tasks, target, path)
              : null;
      if (there == null || !holds(tasks, there, size, crc32c)) {
        throw e;
      }
      return new Receipt(Verification.READ_BACK, there.version());
    }
  }

  /** Call it before a record is written, which must not come to stand beside another's file. */
  void requireNameAsListed(TaskGroup tasks, long size, Checksum crc32c) throws StoreException {
    Entry there = tasks.statFile(target, path);
    if (there == null || !holds(tasks, there, size, crc32c)) {
      precondition.require(uri(), there);
    }
  }

  private boolean holds(TaskGroup tasks, Entry there, long size, Checksum crc32c)
      throws StoreException {
    return there.size() == size
        && new ChecksumRead.InOrder(target, List.of(there), Algorithm.CRC32C)
            .run(tasks, Meter.NONE)
            .equals(crc32c);
  }

  NewFile newFile(long size, Attributes attributes) {
    return new NewFile(path, size, attributes.tagged(tags), owner, durable, precondition);
  }
}
