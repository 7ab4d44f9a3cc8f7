package dev.barge.store.hadoop;

import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.jspecify.annotations.Nullable;

/** Reads and sets the attributes of files and directories in HDFS. */
final class HdfsAttributes {
  private final HdfsClient client;

  HdfsAttributes(HdfsClient client) {
    this.client = client;
  }

  /** All but extended attributes, and the ACL if there is one. */
  static Preserved listed(HdfsFileStatus status) {
    Map<Attribute, String> values =
        InodeAttributes.listed(
                status.getOwner(),
                status.getGroup(),
                status.getPermission().toShort(),
                status.getModificationTime())
            .values();
    if (!HdfsWriter.hasAcl(status)) {
      values.put(Attribute.ACL, AttributeText.NONE);
    }
    ErasureCodingPolicy coding = coding(status);
    values.put(
        Attribute.EC, coding == null ? AttributeText.NONE : AttributeText.ofName(coding.getName()));
    if (status.isFile()) {
      values.put(Attribute.BLOCKSIZE, Long.toString(status.getBlockSize()));
      if (coding == null) {
        values.put(Attribute.REPLICATION, Short.toString(status.getReplication()));
      }
    }
    return Preserved.of(values);
  }

  /** The policy in force, be it its own or inherited. Null for replication. */
  static @Nullable ErasureCodingPolicy coding(@Nullable HdfsFileStatus status) {
    ErasureCodingPolicy policy = status == null ? null : status.getErasureCodingPolicy();
    return policy == null || policy.isReplicationPolicy() ? null : policy;
  }

  Details details(Entry entry) throws StoreException {
    return new Details(List.of(), Attributes.of(of(entry.path(), entry.path()).access(entry)));
  }

  /** {@code subject} is the path that failures are about. */
  InodeAttributes of(String subject, String path) {
    String uri = client.uri(subject);
    return new InodeAttributes(new HdfsInode(client, path), uri, e -> HdfsErrors.translate(uri, e));
  }
}
