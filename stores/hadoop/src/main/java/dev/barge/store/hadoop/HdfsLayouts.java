package dev.barge.store.hadoop;

import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsServerDefaults;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicyInfo;
import org.jspecify.annotations.Nullable;

/**
 * The block size, replication and erasure coding of new files: the preserved ones, or else what the
 * user's settings say, or else the cluster's and the directory's.
 */
final class HdfsLayouts {
  /** The NameNode's default limit. */
  private static final long MAX_BLOCKS_IN_FILE = 10_000;

  private static final int MAX_CACHED_DIRECTORIES = 10_000;

  private final HdfsClient client;
  private final Map<String, Optional<ErasureCodingPolicy>> inherited = new ConcurrentHashMap<>();
  private volatile @Nullable Usual usual;
  private volatile @Nullable List<ErasureCodingPolicyInfo> policies;

  private record Usual(long blockBytes, short replication) {}

  HdfsLayouts(HdfsClient client) {
    this.client = client;
  }

  /** Unless it is preserved: the usual block size, or the multiple of it that a huge file needs. */
  long blockBytes(NewFile file) throws StoreException {
    Long preserved = file.attributes().preserved().number(Attribute.BLOCKSIZE);
    if (preserved != null) {
      return preserved;
    }
    long bytes = usual(file.path()).blockBytes();
    long blocks = (file.size() + bytes - 1) / bytes;
    return bytes * Math.max(1, (blocks + MAX_BLOCKS_IN_FILE - 1) / MAX_BLOCKS_IN_FILE);
  }

  short replication(NewFile file) throws StoreException {
    Long preserved = file.attributes().preserved().number(Attribute.REPLICATION);
    return preserved != null ? preserved.shortValue() : usual(file.path()).replication();
  }

  private Usual usual(String path) throws StoreException {
    Usual known = usual;
    if (known == null) {
      FsServerDefaults server = client.serverDefaults(path);
      Configuration settings = client.settings();
      known =
          new Usual(
              settings.getLongBytes("dfs.blocksize", server.getBlockSize()),
              (short) settings.getInt("dfs.replication", server.getReplication()));
      usual = known;
    }
    return known;
  }

  /** The policy that a new file will have. Null if it will be replicated. */
  @Nullable ErasureCodingPolicy coding(String path, Preserved preserved) throws StoreException {
    if (mustReplicate(preserved)) {
      return null;
    }
    String name = policyName(preserved);
    return name == null ? inheritedIn(Names.parent(path)) : enabled(path, name);
  }

  /** Whether the file must be replicated, even in an erasure-coded directory. */
  static boolean mustReplicate(Preserved preserved) {
    return preserved.has(Attribute.REPLICATION)
        || AttributeText.NONE.equals(preserved.get(Attribute.EC));
  }

  /** The policy to ask for, if the directory is not to decide. */
  static @Nullable String policyName(Preserved preserved) {
    String text = preserved.get(Attribute.EC);
    return text == null || mustReplicate(preserved) ? null : AttributeText.name(text);
  }

  private @Nullable ErasureCodingPolicy inheritedIn(String directory) throws StoreException {
    Optional<ErasureCodingPolicy> known = inherited.get(directory);
    if (known == null) {
      known = Optional.ofNullable(HdfsAttributes.coding(client.status(directory)));
      if (inherited.size() >= MAX_CACHED_DIRECTORIES) {
        inherited.clear();
      }
      inherited.put(directory, known);
    }
    return known.orElse(null);
  }

  private ErasureCodingPolicy enabled(String path, String name) throws StoreException {
    List<ErasureCodingPolicyInfo> known = policies;
    if (known == null) {
      try {
        known = client.call(path, () -> List.of(client.getErasureCodingPolicies()));
      } catch (StoreException e) {
        throw Attribute.EC.blame(client.uri(path), e);
      }
      policies = known;
    }
    for (ErasureCodingPolicyInfo info : known) {
      if (info.isEnabled() && info.getPolicy().getName().equals(name)) {
        return info.getPolicy();
      }
    }
    throw Attribute.EC.cannotKeep(
        client.uri(path),
        "the cluster has not enabled the policy " + name + " (see hdfs ec -enablePolicy).");
  }

  /** Names the preserved attribute, if that is why the NameNode would not create a file. */
  static StoreException explain(StoreException refusal, Preserved preserved) {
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
