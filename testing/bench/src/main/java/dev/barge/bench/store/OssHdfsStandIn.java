package dev.barge.bench.store;

import dev.barge.bench.data.Tree;
import dev.barge.store.Settings;
import dev.barge.testkit.StandInJars;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Barge's way to OSS-HDFS, with a stand-in for JindoSDK. That keeps files on local disk from inside
 * Barge's process, so the row counts its work, and nothing of the real SDK's or a network's.
 */
public record OssHdfsStandIn(Place root) implements StoreServer {
  private static final String HOST = "bench.cn-test.oss-dls.example";

  public static OssHdfsStandIn start(Path dir) throws IOException {
    Path jars = Files.createDirectories(dir.resolve("jars"));
    StandInJars.buildIn(jars);
    Files.createDirectories(dir.resolve(HOST));
    Files.writeString(dir.resolve(HOST + ".keys"), "ID stand-in");
    return new OssHdfsStandIn(
        Place.of(
            "oss://" + HOST,
            Map.of(
                Settings.LIBJARS,
                jars + "/*",
                "fs.shelf.root",
                dir.toString(),
                "fs.shelf.features",
                "concat,crc,times",
                "fs.oss.accessKeyId",
                "ID",
                "fs.oss.accessKeySecret",
                "stand-in"),
            Map.of()));
  }

  @Override
  public Place placeFor(Tree local) {
    return root.child(local.directory());
  }

  @Override
  public void close() {}
}
