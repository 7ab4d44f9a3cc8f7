package dev.barge.store.hadoop.metadata;

import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.ClientTuning;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.SystemErasureCodingPolicies;
import org.jspecify.annotations.Nullable;

/** The block size, replication and erasure coding that preserved attributes ask for. */
public final class Layouts {
  /** The NameNode's default limit on blocks, and a fair one on the files of one concat. */
  private static final long MAX_BLOCKS = 10_000;

  private Layouts() {}

  /** Unless it is preserved: the usual block size, or the multiple of it that a huge file needs. */
  public static long blockBytes(NewFile file, long usual) {
    Long preserved = file.attributes().preserved().number(Attribute.BLOCKSIZE);
    return preserved != null
        ? preserved
        : usual * Math.max(1, divideUp(divideUp(file.size(), usual), MAX_BLOCKS));
  }

  /** Rounds up to whole blocks or block groups, so that no short one is left inside a file. */
  public static long wholeBlocks(
      long bytes, long blockBytes, @Nullable ErasureCodingPolicy policy) {
    long unit = blockBytes * (policy == null ? 1 : policy.getNumDataUnits());
    return divideUp(bytes, unit) * unit;
  }

  private static long divideUp(long amount, long unit) {
    return (amount + unit - 1) / unit;
  }

  /** Whether the file must be replicated, even in an erasure-coded directory. */
  public static boolean mustReplicate(Preserved preserved) {
    return preserved.has(Attribute.REPLICATION)
        || AttributeText.NONE.equals(preserved.get(Attribute.EC));
  }

  /** The policy to ask for, if the directory is not to decide. */
  public static @Nullable String policyName(Preserved preserved) {
    String text = preserved.get(Attribute.EC);
    return text == null || mustReplicate(preserved) ? null : AttributeText.name(text);
  }

  /** The same policy, if it is one of Hadoop's own. */
  public static @Nullable ErasureCodingPolicy policy(Preserved preserved) {
    String name = policyName(preserved);
    return name == null ? null : SystemErasureCodingPolicies.getByName(name);
  }

  /** An erasure-coded file has a cell buffer and a pipeline for each unit, however small it is. */
  public static long memoryToWrite(long queuedBytes, @Nullable ErasureCodingPolicy policy) {
    if (policy == null) {
      return queuedBytes;
    }
    int pipelines = policy.getNumDataUnits() + policy.getNumParityUnits();
    ClientTuning.expectPipelines(pipelines);
    return pipelines * (policy.getCellSize() + queuedBytes);
  }

  /** Names the preserved attribute, if that is why the NameNode would not create a file. */
  public static StoreException explain(StoreException refusal, Preserved preserved) {
    for (Attribute attribute : List.of(Attribute.REPLICATION, Attribute.BLOCKSIZE)) {
      String words = attribute == Attribute.REPLICATION ? "replication factor" : "block size";
      if (preserved.has(attribute) && refusal.reason().contains(words)) {
        return attribute.blame(refusal.subject(), refusal);
      }
    }
    return preserved.has(Attribute.EC) && refusal.reason().contains("erasure coding polic")
        ? Attribute.EC.blame(refusal.subject(), refusal)
        : refusal;
  }
}
