package dev.barge.bench.floor;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSInputStream;

/**
 * A bare loop on one thread that reads, sums, encrypts and sends, or the reverse. It is told the
 * files' names, and it signs, syncs and records nothing.
 */
public final class Floor {
  static final int BUFFER_BYTES = 256 * 1024;

  private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
  private final CRC32C crc = new CRC32C();
  private final Wire wire;

  /** Takes all that is left of a buffer. */
  interface Output {
    void write(ByteBuffer bytes) throws IOException;
  }

  private interface Input {
    int read(ByteBuffer into) throws IOException;
  }

  private Floor(Wire wire) {
    this.wire = wire;
  }

  /** Takes the sink's endpoint, a source directory, a target directory, and names below both. */
  public static void main(String[] arguments) throws IOException, GeneralSecurityException {
    Floor floor = new Floor(new Wire(URI.create(arguments[0])));
    URI from = URI.create(arguments[1]);
    URI to = URI.create(arguments[2]);
    List<String> names = List.of(arguments).subList(3, arguments.length);
    if (from.getScheme().equals("hdfs") || to.getScheme().equals("hdfs")) {
      floor.withHdfs(from, to, names);
    } else {
      floor.withDisk(from, to, names);
    }
    System.out.println("crc32c " + Long.toHexString(floor.crc.getValue()));
  }

  private void withDisk(URI from, URI to, List<String> names) throws IOException {
    for (String name : names) {
      if (from.getScheme().equals("s3")) {
        Path file = Path.of(to).resolve(name);
        Files.createDirectories(file.getParent());
        try (FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE)) {
          get(from, name, out::write);
        }
      } else {
        try (FileChannel in = FileChannel.open(Path.of(from).resolve(name))) {
          put(to, name, in.size(), in::read);
        }
      }
    }
  }

  private void withHdfs(URI from, URI to, List<String> names) throws IOException {
    boolean down = from.getScheme().equals("s3");
    Configuration settings = new Configuration(false);
    settings.setInt("dfs.replication", 1);
    settings.setInt("dfs.client-write-packet-size", BUFFER_BYTES);
    settings.setBoolean("dfs.client.write.byte-array-manager.enabled", true);
    byte[] array = new byte[BUFFER_BYTES];
    try (DFSClient client = new DFSClient(down ? to : from, settings)) {
      for (String name : names) {
        if (down) {
          try (OutputStream out = client.create(to.getPath() + "/" + name, false)) {
            get(
                from,
                name,
                bytes -> {
                  int count = bytes.remaining();
                  bytes.get(array, 0, count);
                  out.write(array, 0, count);
                });
          }
        } else {
          try (DFSInputStream in = client.open(from.getPath() + "/" + name)) {
            put(to, name, in.getFileLength(), in::read);
          }
        }
      }
    }
  }

  private void put(URI bucket, String name, long size, Input in) throws IOException {
    wire.request("PUT", target(bucket, name), size);
    while (in.read(buffer.clear()) > 0) {
      crc.update(buffer.flip());
      wire.write(buffer.flip());
    }
    wire.reply(bytes -> bytes.position(bytes.limit()));
  }

  private void get(URI bucket, String name, Output out) throws IOException {
    wire.request("GET", target(bucket, name), 0);
    wire.reply(
        bytes -> {
          crc.update(bytes.duplicate());
          while (bytes.hasRemaining()) {
            out.write(bytes);
          }
        });
  }

  private static String target(URI bucket, String name) {
    return "/" + bucket.getAuthority() + bucket.getPath() + "/" + name;
  }
}
