package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContentTest {
  @Test
  void crcsGiveTheirPublishedCheckValues() {
    Content digits = Content.of("123456789".getBytes(UTF_8));
    assertThat(digits.crc(Crc.CRC32)).isEqualTo(0xCBF43926L);
    assertThat(Algorithm.CRC32C.of(digits)).isEqualTo("4waSgw==");
    assertThat(Algorithm.CRC64NVME.of(digits)).isEqualTo("rosUhgp5mIg=");
  }

  @ParameterizedTest
  @EnumSource(Crc.class)
  void anySliceHasTheBytesAndCrcOfThatRange(Crc crc) {
    Content content =
        Content.join(
            List.of(
                SyntheticContent.of(500_000, 1),
                Content.of(new byte[] {1, 2, 3}),
                SyntheticContent.of(200_000, 2)));
    byte[] all = content.toBytes();
    var random = new Random(1);
    for (int round = 0; round < 50; round++) {
      int offset = random.nextInt(all.length);
      int length = random.nextInt(all.length - offset + 1);
      Content slice = content.slice(offset, length);
      assertThat(Arrays.mismatch(slice.toBytes(), Arrays.copyOfRange(all, offset, offset + length)))
          .isEqualTo(-1);
      assertThat(slice.crc(crc)).isEqualTo(crc.of(all, offset, length));
    }
  }
}
