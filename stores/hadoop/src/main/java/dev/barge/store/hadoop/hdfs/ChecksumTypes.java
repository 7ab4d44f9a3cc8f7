package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Attribute;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.Options.ChecksumOpt;

/** A file's {@link Attribute#CHECKSUM}, which only its DataNodes know. */
final class ChecksumTypes {
  private ChecksumTypes() {}

  /** Nothing for a directory, an empty file, or one that was written with no CRCs. */
  static Preserved of(HdfsClient client, Entry entry) throws StoreException {
    if (!entry.isFile() || entry.size() == 0) {
      return Preserved.NONE;
    }
    String path = HdfsClient.absolute(entry.path());
    Optional<FileChecksum> ofFirstByte =
        client.callOnListed(entry, () -> Optional.ofNullable(client.getFileChecksum(path, 1)));
    ChecksumOpt type = ofFirstByte.map(FileChecksum::getChecksumOpt).orElse(null);
    return type == null
        ? Preserved.NONE
        : Preserved.NONE.with(
            Attribute.CHECKSUM, type.getChecksumType() + "/" + type.getBytesPerChecksum());
  }

  /** The settings of a client that writes the preserved type. An append can get it no other way. */
  static Map<String, String> settings(Preserved preserved) {
    String text = preserved.get(Attribute.CHECKSUM);
    if (text == null) {
      return Map.of();
    }
    String[] fields = text.split("/", -1);
    return Map.of("dfs.checksum.type", fields[0], "dfs.bytes-per-checksum", fields[1]);
  }
}
