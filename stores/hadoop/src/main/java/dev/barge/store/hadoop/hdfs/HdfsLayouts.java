package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Attribute;
import dev.barge.store.BoundedCache;
import dev.barge.store.Lazy;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.metadata.FileStatuses;
import dev.barge.store.hadoop.metadata.Layouts;
import java.util.List;
import java.util.Optional;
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
  private final HdfsClient client;
  private final BoundedCache<String, Lazy<Optional<ErasureCodingPolicy>>> inherited =
      new BoundedCache<>();
  private final Lazy<Defaults> defaults = new Lazy<>();
  private final Lazy<List<ErasureCodingPolicyInfo>> policies = new Lazy<>();

  private record Defaults(long blockBytes, short replication) {}

  HdfsLayouts(HdfsClient client) {
    this.client = client;
  }

  long blockBytes(NewFile file) throws StoreException {
    return Layouts.blockBytes(file, defaults(file.path()).blockBytes());
  }

  short replication(NewFile file) throws StoreException {
    Long preserved = file.attributes().preserved().number(Attribute.REPLICATION);
    return preserved != null ? preserved.shortValue() : defaults(file.path()).replication();
  }

  private Defaults defaults(String path) throws StoreException {
    return defaults.get(
        () -> {
          FsServerDefaults server = client.serverDefaults(path);
          Configuration settings = client.settings;
          return new Defaults(
              settings.getLongBytes("dfs.blocksize", server.getBlockSize()),
              (short) settings.getInt("dfs.replication", server.getReplication()));
        });
  }

  /** The policy that a new file will have. Null if it will be replicated. */
  @Nullable ErasureCodingPolicy coding(String path, Preserved preserved) throws StoreException {
    if (Layouts.mustReplicate(preserved)) {
      return null;
    }
    String name = Layouts.policyName(preserved);
    String directory = Names.parent(path);
    return name != null
        ? enabled(path, name)
        : inherited
            .get(directory, Lazy::new)
            .get(() -> Optional.ofNullable(FileStatuses.coding(client.status(directory))))
            .orElse(null);
  }

  private ErasureCodingPolicy enabled(String path, String name) throws StoreException {
    List<ErasureCodingPolicyInfo> known;
    try {
      known =
          policies.get(() -> client.call(path, () -> List.of(client.getErasureCodingPolicies())));
    } catch (StoreException e) {
      throw Attribute.EC.blame(client.uri(path), e);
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
}
