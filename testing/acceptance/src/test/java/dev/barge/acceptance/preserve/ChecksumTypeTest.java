package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.RealDistCp;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.EncryptionZones;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.Options.ChecksumOpt;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.util.DataChecksum;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keeping the kind of CRC that HDFS stores, and how many bytes each covers. */
@Tag("slow")
class ChecksumTypeTest extends SiteFixture {
  private static final ChecksumOpt OLD = new ChecksumOpt(DataChecksum.Type.CRC32, 1024);
  private static final byte[] LARGE = Site.noise((33 << 20) + 5);

  private EncryptionZones zones;
  private DistributedFileSystem files;
  private HdfsSite source;

  @BeforeEach
  void makeSource() throws IOException {
    zones = EncryptionZones.shared();
    files = zones.cluster().fileSystem();
    source = zones.plain();
  }

  @Test
  void copiesHaveTheChecksumsThatDistCpsHave() throws IOException {
    put("small", Site.noise(3000));
    put("large", LARGE);
    put("empty", new byte[0]);
    source.with("usual");
    HdfsSite real = zones.plain();
    HdfsSite ours = zones.plain();

    assertThat(RealDistCp.run(List.of("-update", "-pc", source.uri(""), real.uri("")))).isZero();
    barge().run("distcp", "-update", "-pc", source.uri(""), ours.uri("")).exits(0);

    for (String name : source.names()) {
      assertThat(checksum(ours, name))
          .isEqualTo(checksum(real, name))
          .isEqualTo(checksum(source, name));
    }
  }

  @Test
  void everyAppendInAZoneHasTheType() throws IOException {
    put("large", LARGE);
    HdfsSite zone = zones.zone(EncryptionZones.COMMON);

    assertCounts(cp("--preserve=checksum", source.uri(""), zone.uri("")), 1, 0, 0);

    // HDFS gives none for a file whose blocks differ.
    assertThat(checksum(zone, "large").getChecksumOpt()).hasToString(OLD.toString());
    assertThat(zone.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void anEqualCopyOfAnotherTypeIsSentAgainAndThenCostsNoRequests() throws IOException {
    put("f", Site.noise(3000));
    put("g", Site.noise(3001));
    HdfsSite target = zones.plain();
    cp("--preserve", source.uri(""), target.uri("")).exits(0);
    assertThat(checksum(target, "f")).isNotEqualTo(checksum(source, "f"));

    assertCounts(cp("--preserve=checksum", source.uri(""), target.uri("")), 2, 0, 0);
    Run rerun = cp("--preserve=checksum", source.uri(""), target.uri(""));
    Run plain = cp(source.uri(""), target.uri(""));

    assertCounts(rerun, 0, 2, 0);
    assertThat(rerun.count("sourceRequests")).isEqualTo(plain.count("sourceRequests"));
    assertThat(checksum(target, "f")).isEqualTo(checksum(source, "f"));
  }

  @Test
  void aTailHasTheTypeOfItsFile() throws IOException {
    put("log", Site.noise(3000));
    HdfsSite target = zones.plain();
    String[] line = {"--append", "--preserve=checksum", source.uri(""), target.uri("")};
    cp(line).exits(0);
    byte[] longer = Site.noise(5 << 20);
    System.arraycopy(source.bytes("log"), 0, longer, 0, 3000);
    put("log", longer);

    assertThat(cp(line).exits(0).count("bytesSent")).isEqualTo(longer.length - 3000);

    assertThat(checksum(target, "log")).isEqualTo(checksum(source, "log"));
  }

  @Test
  void aStoreThatHasNoSuchThingIsRefused() throws IOException {
    source.with("f");

    assertThat(cp("--preserve=checksum", source.uri(""), bucket().uri("")).exits(2).err())
        .contains("cannot keep checksum");
  }

  private void put(String name, byte[] bytes) throws IOException {
    try (OutputStream out =
        files.create(
            new Path(source.absolute(name)),
            FsPermission.getFileDefault(),
            EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE),
            4096,
            (short) 1,
            Servers.HDFS_BLOCK_BYTES,
            null,
            OLD)) {
      out.write(bytes);
    }
  }

  private FileChecksum checksum(HdfsSite site, String name) throws IOException {
    return files.getFileChecksum(new Path(site.absolute(name)));
  }
}
