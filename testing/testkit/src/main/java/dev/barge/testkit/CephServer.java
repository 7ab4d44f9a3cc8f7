package dev.barge.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Ceph's S3 gateway, over one monitor and one storage daemon that keeps its objects in memory. It
 * runs from Debian's packages, unpacked in {@code .tools/ceph}. There is no manager, which is the
 * daemon that could send telemetry.
 */
public final class CephServer extends S3Server {
  private static final String CONFIGURATION =
      """
      [global]
      fsid = %1$s
      mon host = %2$s
      public addr = 127.0.0.1
      cluster addr = 127.0.0.1
      ms bind msgr1 = false
      ms mon client mode = crc
      auth cluster required = none
      auth service required = none
      auth client required = none
      admin socket =
      run dir = %3$s
      crash dir = %3$s
      rgw data = %3$s
      mon data = %3$s/mon
      osd data = %3$s/osd
      log file =
      log to stderr = true
      mon cluster log to file = false
      mon data avail crit = 0
      paxos propose interval = 0.01
      paxos min wait = 0.01
      osd objectstore = memstore
      memstore device bytes = 8G
      osd pool default size = 1
      osd pool default pg num = 1
      osd pool default pgp num = 1
      osd crush chooseleaf type = 0
      plugin dir = %4$s/ceph
      erasure code dir = %4$s/ceph/erasure-code
      osd class dir = %4$s/rados-classes
      rgw frontends = beast endpoint=%5$s
      rgw thread pool size = 32
      """;

  private final Path home;
  private final Path dir;
  private final Path libraries;

  private CephServer(Path home, Path dir) throws IOException {
    super(freePort(), null);
    this.home = home;
    this.dir = dir;
    // Its name depends on the processor.
    try (Stream<Path> candidates = Files.list(home.resolve("usr/lib"))) {
      this.libraries =
          candidates
              .filter(path -> Files.isDirectory(path.resolve("rados-classes")))
              .findFirst()
              .orElseThrow(() -> new IOException(home + " lacks the package ceph-base"));
    }
  }

  /** Skips the calling test where Ceph is not installed. */
  public static CephServer start(Path dir) throws IOException {
    CephServer server =
        new CephServer(Programs.homeOrSkip(".tools/ceph", "usr/bin/radosgw"), dir.toAbsolutePath());
    server.orClose(server::launch);
    return server;
  }

  private void launch() throws IOException {
    String monitor = "v2:127.0.0.1:" + freePort();
    Files.createDirectories(dir.resolve("osd"));
    Files.writeString(
        dir.resolve("ceph.conf"),
        CONFIGURATION.formatted(
            UUID.randomUUID(), monitor, dir, libraries, endpoint().getAuthority()));
    // With the daemon in the first map, it needs no registering by Ceph's Python client.
    run("osdmaptool", "--createsimple", "1", "osdmap").awaitSuccess();
    run("ceph-mon", "--mkfs", "--id=a", "--osdmap=osdmap", "--public-addrv=" + monitor)
        .awaitSuccess();
    run("ceph-osd", "--mkfs", "--id=0", "--no-mon-config").awaitSuccess();
    run("ceph-mon", "--foreground", "--id=a");
    run("ceph-osd", "--foreground", "--id=0");
    run(
            "radosgw-admin",
            "user",
            "create",
            "--uid=barge",
            "--display-name=Barge",
            "--access-key=" + accessKey(),
            "--secret=" + secretKey())
        .awaitSuccess();
    run("radosgw", "--foreground").await(this::listBuckets);
  }

  private Daemon run(String program, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(home.resolve("usr/bin/" + program).toString()));
    command.addAll(List.of(arguments));
    String libraryPath =
        "%1$s:%1$s/ceph:%2$s"
            .formatted(libraries, home.resolve("lib").resolve(libraries.getFileName()));
    return spawn(
        command,
        Map.of("CEPH_CONF", dir.resolve("ceph.conf").toString(), "LD_LIBRARY_PATH", libraryPath),
        dir.resolve(program + ".log"));
  }
}
