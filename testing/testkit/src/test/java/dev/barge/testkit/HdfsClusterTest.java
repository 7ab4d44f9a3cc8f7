package dev.barge.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class HdfsClusterTest {
  @Test
  void storesFilesWithTheCallersSettings(@TempDir Path dir) throws IOException {
    Map<String, String> conf = Map.of("dfs.blocksize", "1024", "dfs.checksum.type", "CRC32");
    try (HdfsCluster hdfs = HdfsCluster.start(dir, conf)) {
      DistributedFileSystem files = hdfs.fileSystem();
      var file = new org.apache.hadoop.fs.Path("/file");
      try (OutputStream out = files.create(file)) {
        out.write(new byte[2500]);
      }

      assertThat(files.getFileBlockLocations(file, 0, 2500)).hasSize(3);
      assertThat(files.getFileChecksum(file).getAlgorithmName()).endsWith("CRC32");
      assertThat(hdfs.uri()).hasHost("127.0.0.1");
    }
  }

  @Test
  void takesAKeyProviderForEncryptionZones(@TempDir Path dir) throws Exception {
    Map<String, String> conf =
        Map.of("hadoop.security.key.provider.path", "jceks://file" + dir.resolve("keys.jks"));
    try (HdfsCluster hdfs = HdfsCluster.start(dir, conf)) {
      DistributedFileSystem files = hdfs.fileSystem();
      KeyProvider keys = hdfs.cluster().getNamesystem().getProvider();
      keys.createKey("key", KeyProvider.options(files.getConf()));
      keys.flush();
      var zone = new org.apache.hadoop.fs.Path("/zone");
      files.mkdirs(zone);
      files.createEncryptionZone(zone, "key");
      var file = new org.apache.hadoop.fs.Path(zone, "file");
      try (OutputStream out = files.create(file)) {
        out.write(new byte[10]);
      }

      assertThat(files.getFileStatus(file).isEncrypted()).isTrue();
    }
  }
}
