package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.Programs;
import io.airlift.compress.lzo.LzopCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Assumptions;

/** Compresses and decompresses by a name's suffix, with code that is not Barge's. */
public final class ReferenceCodecs {
  private static final CompressionCodecFactory HADOOP =
      new CompressionCodecFactory(new Configuration());

  private ReferenceCodecs() {}

  /** Hadoop has no LZO of its own, and needs a native build for Zstandard. */
  private static CompressionCodec codec(String name) {
    return name.endsWith(".lzo")
        ? new LzopCodec()
        : name.endsWith(".zst")
            ? new io.airlift.compress.zstd.ZstdCodec()
            : HADOOP.getCodec(new org.apache.hadoop.fs.Path("/x" + name));
  }

  public static byte[] pack(String name, String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = codec(name).createOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  public static String text(String name, byte[] bytes) throws IOException {
    CompressionCodec codec = codec(name);
    try (InputStream in =
        codec == null
            ? new ByteArrayInputStream(bytes)
            : codec.createInputStream(new ByteArrayInputStream(bytes))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /** What a program such as {@code gzip -dc} prints of a file. */
  public static byte[] by(String program, String option, Path file)
      throws IOException, InterruptedException {
    Optional<Path> found = Programs.find(program);
    Assumptions.assumeTrue(
        found.isPresent() || System.getenv("CI") != null, program + " is not installed");
    Process process =
        new ProcessBuilder(found.orElseThrow().toString(), option, file.toString()).start();
    byte[] out = process.getInputStream().readAllBytes();
    assertThat(process.waitFor())
        .as(new String(process.getErrorStream().readAllBytes(), UTF_8))
        .isZero();
    return out;
  }

  public static byte[] joined(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      all.writeBytes(part);
    }
    return all.toByteArray();
  }

  /** Lines that all differ, and compress to about three quarters. */
  public static String lines(int bytes, long seed) {
    byte[] noise = new byte[bytes / 4 * 3];
    new Random(seed).nextBytes(noise);
    return Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(noise) + "\n";
  }
}
