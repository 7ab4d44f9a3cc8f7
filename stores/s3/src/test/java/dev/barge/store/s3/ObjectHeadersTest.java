package dev.barge.store.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectHeadersTest {
  @ParameterizedTest
  @CsvSource({"11051210869376104954", "-7395533204333446662"})
  void aCrc64IsReadSignedOrNot(String decimal) {
    assertThat(ObjectHeaders.parseCrc64(decimal))
        .isEqualTo(new Checksum(Algorithm.CRC64XZ, "995dc9bbdf1939fa"));
  }
}
