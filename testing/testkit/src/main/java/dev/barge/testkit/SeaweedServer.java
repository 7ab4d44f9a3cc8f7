package dev.barge.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** SeaweedFS: a master, a volume server, a filer and the S3 gateway, in one process. */
public final class SeaweedServer extends S3Server {
  private SeaweedServer() throws IOException {
    super(freePort(), null);
  }

  /** Skips the calling test where {@code weed} is not installed. */
  public static SeaweedServer start(Path dir) throws IOException {
    Path program = Programs.findOrSkip("weed");
    SeaweedServer server = new SeaweedServer();
    server.orClose(() -> server.launch(program, Files.createDirectories(dir.toAbsolutePath())));
    return server;
  }

  private void launch(Path program, Path dir) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "server",
                "-dir=" + dir,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                // Each bucket takes volumes of its own.
                "-volume.max=1000",
                "-volume.minFreeSpace=0",
                "-s3",
                "-s3.port=" + endpoint().getPort(),
                "-s3.port.iceberg=0",
                // A socket's whole path would be too long.
                "-s3.localSocket=s3.sock",
                "-filer.localSocket=filer.sock"));
    for (String service : List.of("master", "volume", "filer")) {
      command.add("-" + service + ".port=" + freePort());
    }
    for (String service : List.of("master", "volume", "filer", "s3")) {
      int port = freePort();
      command.add("-" + service + ".port.grpc=" + port);
      // No option moves this socket, which a killed server leaves behind.
      new File("/tmp/seaweedfs-" + service + "-grpc-" + port + ".sock").deleteOnExit();
    }
    Map<String, String> environment =
        Map.of(
            "HOME", dir.toString(),
            "AWS_ACCESS_KEY_ID", accessKey(),
            "AWS_SECRET_ACCESS_KEY", secretKey(),
            "WEED_MASTER_VOLUME_GROWTH_COPY_1", "1");
    spawn(command, environment, dir.resolve("weed.log")).await(this::listBuckets);
  }
}
