package dev.barge.store.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Locality;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What workers need of HDFS under each of its names. Each store has connections of its own. */
class SharedUploadTest {
  private static final int PART_BYTES = 1 << 20;
  private static final byte[] BYTES = Site.noise(2 * PART_BYTES + 5);

  private HdfsSite hdfs;
  private Site site;

  private MeteredStore open(String scheme) throws IOException {
    if (hdfs == null) {
      hdfs = HdfsSite.create();
      site =
          scheme.equals("hdfs")
              ? hdfs
              : scheme.equals("viewfs") ? AliasSite.view(hdfs) : AliasSite.web(hdfs);
    }
    Map<String, String> settings = new HashMap<>(site.settings());
    settings.put("dfs.blocksize", "1m");
    return new MeteredStore(site.uri(""), settings);
  }

  private String path(String name) {
    return site.uri(name).replaceFirst(".*?://[^/]*/", "");
  }

  private static Payload part(int index) {
    int start = index * PART_BYTES;
    return Payload.of(Arrays.copyOfRange(BYTES, start, Math.min(start + PART_BYTES, BYTES.length)));
  }

  /** An attempt that stops with its file open, until it is told to go on. */
  private record Stalling(
      Payload whole, CompletableFuture<Void> stalled, CompletableFuture<Void> go)
      implements Payload {
    @Override
    public long length() {
      return whole.length();
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      stalled.complete(null);
      go.join();
      whole.writeTo(out);
    }

    @Override
    public Checksum checksum(Algorithm algorithm) throws StoreException {
      return whole.checksum(algorithm);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs, concat",
    "hdfs, append",
    "viewfs, concat",
    "viewfs, append",
    "webhdfs, concat"
  })
  void anAttemptThatEndsAfterPublishingDoesNoHarm(String scheme, String way) throws Exception {
    try (MeteredStore slow = open(scheme);
        MeteredStore quick = open(scheme)) {
      NewFile file = newFile();
      String token = way.equals("concat") ? Integer.toString(PART_BYTES) : file.newWorkFile();
      Part first = slow.store.resume(file, token, Map.of(0, sized(file))).write(0, part(0));
      Upload late = slow.store.resume(file, token, Map.of(0, first));
      Stalling stalling =
          new Stalling(part(1), new CompletableFuture<>(), new CompletableFuture<>());
      CompletableFuture<Part> straggler =
          CompletableFuture.supplyAsync(() -> tryWrite(late, stalling));
      try {
        stalling.stalled().get(30, TimeUnit.SECONDS);
        Upload other = quick.store.resume(file, token, Map.of(0, first));
        List<Part> parts = List.of(first, other.write(1, part(1)), other.write(2, part(2)));
        publish(quick.store.resume(file, token, Map.of(0, first)), parts);
      } finally {
        stalling.go().complete(null);
      }
      Part unwanted = straggler.get(30, TimeUnit.SECONDS);
      // Such a chunk is a work file like any that a lost worker leaves, which the job sweeps up.
      if (unwanted != null && way.equals("concat")) {
        slow.store.delete(unwanted.token());
      }
    }
    assertThat(Site.describe(hdfs.bytes("f"))).isEqualTo(Site.describe(BYTES));
    assertThat(hdfs.names()).containsExactly("f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "webhdfs"})
  void appendingAPartAgainKeepsThoseAfterIt(String scheme) throws IOException {
    try (MeteredStore one = open(scheme);
        MeteredStore two = open(scheme)) {
      NewFile file = newFile();
      String token = file.newWorkFile();
      Upload upload = one.store.resume(file, token, Map.of(0, sized(file)));
      List<Part> parts = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        parts.add(upload.write(i, part(i)));
      }
      Upload late = two.store.resume(file, token, Map.of(0, parts.get(0)));
      late.write(1, part(1));
      late.write(0, part(0));
      publish(upload, parts);
    }
    assertThat(Site.describe(hdfs.bytes("f"))).isEqualTo(Site.describe(BYTES));
    assertThat(hdfs.names()).containsExactly("f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs"})
  void theHostsOfAllRangesTakeOneCall(String scheme) throws IOException {
    try (MeteredStore metered = open(scheme)) {
      hdfs.put("f", BYTES);
      Entry file = metered.store.stat(path("f"));
      metered.requests.set(0);

      for (int i = 0; i < 3; i++) {
        assertThat(
                metered
                    .store
                    .as(Locality.class)
                    .hosts(file, ByteRange.whole(file).piece(i, PART_BYTES)))
            .containsExactly(
                Servers.hdfs().cluster().getDataNodes().get(0).getDatanodeId().getHostName());
      }
      assertThat(metered.requests).hasValue(1);
    }
  }

  /** Ledgers hold such parts. Neither name tells its index. */
  @Test
  void hdfsResumesPartsWithAnyWorkFileName() throws IOException {
    try (MeteredStore metered = open("hdfs")) {
      NewFile file = newFile();
      List<Part> parts = new ArrayList<>();
      for (int i = 0; i < 2; i++) {
        String work = path(".barge-" + file.owner() + "9f3c51d7e2a8b64" + i + ".tmp");
        metered.store.write(
            new NewFile(work, PART_BYTES, file.attributes(), file.owner(), false), part(i));
        parts.add(
            new Part(
                PART_BYTES, part(i).checksum(Algorithm.CRC32C), work, Verification.DATANODE_CRC));
      }

      Upload upload =
          metered.store.resume(
              file, Integer.toString(PART_BYTES), Map.of(0, parts.get(0), 1, parts.get(1)));

      assertThat(upload.holds(0, parts.get(0))).isTrue();
      assertThat(upload.holds(1, parts.get(1))).isTrue();
      parts.add(upload.write(2, part(2)));
      publish(upload, parts);
    }
    assertThat(hdfs.tree("")).isEqualTo(Map.of("f", Site.describe(BYTES)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void partsOfOtherWorkersAreDeletedWhenASnapshotPreventsConcat(String scheme) throws IOException {
    try (MeteredStore worker = open(scheme);
        MeteredStore publisher = open(scheme)) {
      NewFile file = newFile();
      String token = Integer.toString(PART_BYTES);
      Upload upload = worker.store.resume(file, token, Map.of());
      List<Part> parts =
          List.of(upload.write(0, part(0)), upload.write(1, part(1)), upload.write(2, part(2)));
      Path directory = new Path(hdfs.absolute(""));
      Servers.hdfs().fileSystem().allowSnapshot(directory);
      Servers.hdfs().fileSystem().createSnapshot(directory);

      publish(publisher.store.resume(file, token, Map.of()), parts);
    }
    assertThat(hdfs.tree("")).isEqualTo(Map.of("f", Site.describe(BYTES)));
  }

  private NewFile newFile() {
    return new NewFile(path("f"), BYTES.length, Attributes.of(null), "0".repeat(16), false);
  }

  /** A first part that is not there, which tells an upload to use small ones. */
  private static Part sized(NewFile file) throws StoreException {
    return new Part(
        PART_BYTES, part(0).checksum(Algorithm.CRC32C), file.newWorkFile(), Verification.NONE);
  }

  private static Part tryWrite(Upload upload, Payload content) {
    try {
      return upload.write(1, content);
    } catch (StoreException fencedOff) {
      return null;
    }
  }

  private static void publish(Upload upload, List<Part> parts) throws StoreException {
    upload.publish(parts, Payload.of(BYTES).checksum(Algorithm.CRC32C));
  }
}
