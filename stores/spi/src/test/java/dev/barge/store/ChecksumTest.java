package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ChecksumTest {
  private static final List<Algorithm> CRCS =
      List.of(Algorithm.CRC32C, Algorithm.CRC32, Algorithm.CRC64NVME, Algorithm.CRC64XZ);

  @Test
  void givesThePublishedCheckValues() {
    byte[] digits = "123456789".getBytes(StandardCharsets.US_ASCII);
    assertThat(of(Algorithm.CRC32C, digits).base64()).isEqualTo("4waSgw==");
    assertThat(of(Algorithm.CRC32, digits).hex()).isEqualTo("cbf43926");
    assertThat(of(Algorithm.CRC64NVME, digits).base64()).isEqualTo("rosUhgp5mIg=");
    assertThat(of(Algorithm.CRC64XZ, digits).hex()).isEqualTo("995dc9bbdf1939fa");
    assertThat(of(Algorithm.MD5, digits).hex()).isEqualTo("25f9e794323b453885f5181f1b624d0b");
  }

  @Property(seed = "1", tries = 200)
  void partsCombineToTheWhole(@ForAll byte[] first, @ForAll byte[] second) {
    byte[] whole = ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
    for (Algorithm crc : CRCS) {
      assertThat(of(crc, first).followedBy(of(crc, second), second.length))
          .isEqualTo(of(crc, whole));
    }
  }

  @Test
  void crc64InBulkEqualsCrc64ByTheByte() {
    byte[] bytes = new byte[9000];
    new Random(1).nextBytes(bytes);
    for (Algorithm crc : List.of(Algorithm.CRC64NVME, Algorithm.CRC64XZ)) {
      for (int length : new int[] {0, 15, 16, 17, 4095, 4096, 4112, 8997}) {
        Hasher bulk = crc.newHasher();
        Hasher single = crc.newHasher();
        bulk.update(bytes, 3, length);
        for (int i = 0; i < length; i++) {
          single.update(bytes, 3 + i, 1);
        }
        assertThat(bulk.finish()).isEqualTo(single.finish());
      }
    }
  }

  @Test
  void combinesPastFourGibibytes() {
    byte[] zeros = new byte[1 << 20];
    Hasher direct = Algorithm.CRC32C.newHasher();
    Checksum mebibyte = of(Algorithm.CRC32C, zeros);
    Checksum tail = of(Algorithm.CRC32C, new byte[0]);
    direct.update(new byte[] {7}, 0, 1);
    for (int i = 0; i < 4100; i++) {
      direct.update(zeros, 0, zeros.length);
      tail = tail.followedBy(mebibyte, zeros.length);
    }
    assertThat(of(Algorithm.CRC32C, new byte[] {7}).followedBy(tail, 4100L << 20))
        .isEqualTo(direct.finish());
  }

  private static Checksum of(Algorithm algorithm, byte[] bytes) {
    Hasher hasher = algorithm.newHasher();
    hasher.update(bytes, 0, bytes.length);
    return hasher.finish();
  }
}
