package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.fs.FileSystem;

/**
 * The process behind {@code scripts/sandbox}: HDFS with a sample tree, and MinIO with an empty
 * bucket. It writes the file {@code env} when both are ready, and runs until it is signalled.
 */
public final class Sandbox {
  private static final String BUCKET = "sandbox";
  private static final String SAMPLE = "/sample";

  private Sandbox() {}

  /** Takes the state directory, the HDFS port and the S3 port. */
  public static void main(String[] args) throws InterruptedException {
    try {
      start(Path.of(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2]));
    } catch (IOException | RuntimeException e) {
      System.err.println(e.getMessage() == null ? e : e.getMessage());
      // Hadoop's threads would keep the process alive.
      System.exit(1);
    }
    Thread.currentThread().join();
  }

  private static void start(Path dir, int hdfsPort, int s3Port) throws IOException {
    requireFree(hdfsPort, "SANDBOX_HDFS_PORT");
    requireFree(s3Port, "SANDBOX_S3_PORT");

    MinioServer minio = MinioServer.start(dir.resolve("minio"), s3Port);
    Files.writeString(dir.resolve("minio.pid"), minio.pid() + "\n");
    minio.client().createBucket(request -> request.bucket(BUCKET));
    HdfsCluster hdfs = HdfsCluster.start(dir.resolve("hdfs"), Map.of(), hdfsPort);
    writeSample(hdfs.fileSystem());
    Path conf = Files.createDirectory(dir.resolve("conf"));
    Files.writeString(
        conf.resolve("core-site.xml"),
        """
        <configuration>
          <property><name>fs.defaultFS</name><value>%s</value></property>
        </configuration>
        """
            .formatted(hdfs.uri()));

    String environment =
        """
        export AWS_ENDPOINT_URL=%s
        export AWS_ACCESS_KEY_ID=%s
        export AWS_SECRET_ACCESS_KEY=%s
        export AWS_REGION=%s
        export AWS_EC2_METADATA_DISABLED=true
        export HADOOP_CONF_DIR='%s'
        unset AWS_SESSION_TOKEN AWS_PROFILE AWS_ENDPOINT_URL_S3
        # ./barge cp hdfs://%s s3://%s%s
        """
            .formatted(
                minio.endpoint(),
                minio.accessKey(),
                minio.secretKey(),
                MinioServer.REGION,
                conf.toString().replace("'", "'\\''"),
                SAMPLE,
                BUCKET,
                SAMPLE);
    Path draft = Files.writeString(dir.resolve("env.draft"), environment);
    Files.move(draft, dir.resolve("env"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static void requireFree(int port, String setting) throws IOException {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
    } catch (BindException e) {
      throw new IOException(
          "cannot listen on port %d (%s); set %s to another"
              .formatted(port, e.getMessage(), setting),
          e);
    }
  }

  private static void writeSample(FileSystem hdfs) throws IOException {
    Random random = new Random(1);
    for (int day = 1; day <= 3; day++) {
      for (int part = 0; part < 4; part++) {
        StringBuilder rows = new StringBuilder("order,cents\n");
        for (int row = 0; row < 1000; row++) {
          rows.append(row).append(',').append(random.nextInt(100_000)).append('\n');
        }
        String name = "orders/date=2025-01-0" + day + "/part-" + part + ".csv";
        write(hdfs, name, rows.toString().getBytes(UTF_8));
      }
    }
    write(hdfs, "orders/_SUCCESS", new byte[0]);
    byte[] large = new byte[40 << 20];
    random.nextBytes(large);
    write(hdfs, "models/weights.bin", large);
  }

  private static void write(FileSystem hdfs, String name, byte[] content) throws IOException {
    try (OutputStream out = hdfs.create(new org.apache.hadoop.fs.Path(SAMPLE, name))) {
      out.write(content);
    }
  }
}
