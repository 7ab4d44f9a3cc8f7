package dev.barge.core.write;

import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a file out of others. Its length is known only once it is made. */
public interface Producer extends Serializable {
  List<Item> inputs();

  /** About how much content there is. */
  long likelyBytes();

  /** What the file takes of the attributes that came with its first input. */
  default Attributes attributesFrom(Attributes read) {
    return Attributes.of(read.access());
  }

  /** Whether {@link #make} gives the same bytes if it is called again. */
  default boolean isRepeatable() {
    return true;
  }

  /** About the most memory that {@link #make} takes. */
  long workingBytes();

  /** Reads every input to its end. */
  void make(InputFiles inputs, OutputStream out, TaskGroup tasks) throws IOException;

  default boolean hasCompanion() {
    return false;
  }

  /** A file that must be in the target before the made one shows there, if any. */
  default @Nullable Companion companion(List<Fingerprint> inputs, long size, Checksum crc32c)
      throws IOException {
    return null;
  }

  /** A small file, which is as private as the one that it goes with. */
  record Companion(String path, Payload content, Precondition precondition) {}
}
