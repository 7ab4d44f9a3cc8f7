package dev.barge.testkit.site;

import dev.barge.store.Settings;
import dev.barge.testkit.StandInJars;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hadoop file systems that are compiled into jars of their own, and are not on the class path. */
public final class ThirdPartyFileSystem {
  private static @Nullable Path jars;

  private final Path root;

  public ThirdPartyFileSystem(Path scratch) throws IOException {
    root = scratch.resolve("shelf");
    Files.createDirectories(root.resolve("faults"));
  }

  /** Declares {@code shelf:} in its service file. */
  public static String jar() throws IOException {
    return jars().resolve("shelf.jar").toString();
  }

  /** Needs the other jar, as JindoSDK needs its core. */
  public static String jindoJar() throws IOException {
    return jars().resolve("jindo.jar").toString();
  }

  public static synchronized Path jars() throws IOException {
    if (jars == null) {
      Path built = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "libjars");
      // Some tests run as another user.
      Files.setPosixFilePermissions(built, PosixFilePermissions.fromString("rwxr-xr-x"));
      StandInJars.buildIn(built);
      jars = built;
    }
    return jars;
  }

  public String rootSetting() {
    return "-Dfs.shelf.root=" + root;
  }

  /** The files of an authority. */
  public LocalSite files(String authority) throws IOException {
    return new LocalSite(root.resolve(authority));
  }

  /** {@code features} are among concat, append, crc, times and timeless. */
  public Site site(String features) throws IOException {
    return new AliasSite(
        files("one"),
        "shelf://one/",
        Map.of(
            Settings.LIBJARS,
            jar(),
            "fs.shelf.root",
            root.toString(),
            "fs.shelf.features",
            features));
  }

  /** A bucket of OSS-HDFS that takes only these keys. */
  public LocalSite bucket(String host, String keys) throws IOException {
    Files.writeString(root.resolve(host + ".keys"), keys);
    return files(host);
  }

  public Site ossHdfs() throws IOException {
    String host = "lake.cn-test.oss-dls.example";
    return new AliasSite(
        bucket(host, "ID the-secret"),
        "oss://" + host + "/",
        Map.of(
            Settings.LIBJARS,
            jars() + "/*",
            "fs.shelf.root",
            root.toString(),
            "fs.shelf.features",
            "concat,crc",
            "fs.oss.accessKeyId",
            "ID",
            "fs.oss.accessKeySecret",
            "the-secret"));
  }

  public void inject(String fault, int times) throws IOException {
    Files.writeString(root.resolve("faults").resolve(fault), Integer.toString(times));
  }

  /** How many times a fault has yet to strike. */
  public int left(String fault) throws IOException {
    return Integer.parseInt(Files.readString(root.resolve("faults").resolve(fault)));
  }

  public List<String> log() throws IOException {
    return Files.exists(root.resolve("log")) ? Files.readAllLines(root.resolve("log")) : List.of();
  }
}
