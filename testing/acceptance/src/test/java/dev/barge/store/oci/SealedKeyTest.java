package dev.barge.store.oci;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SealedKeyTest {
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aKeyCannotAskForHoursOfRounds() {
    String pem =
        KeyParsers.pem(
            "ENCRYPTED ", HexFormat.of().parseHex(KeyParsers.sealedWithRounds("7fffffff")));

    assertThatThrownBy(() -> PemKey.parse(pem, "word", "key"))
        .hasMessageContaining("unsupported encryption");
  }
}
