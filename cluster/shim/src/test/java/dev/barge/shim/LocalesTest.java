package dev.barge.shim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LocalesTest {
  @Test
  void theLocaleIsOneThatTheNodeHas() {
    assertThat(Locales.utf8Among(List.of("C", "en_US.utf8", "C.utf8"))).isEqualTo("C.utf8");
    assertThat(Locales.utf8Among(List.of("aa_DJ.utf8", "en_US", "en_US.utf8")))
        .isEqualTo("en_US.utf8");
    assertThat(Locales.utf8Among(List.of("POSIX", "zh_CN.utf8"))).isEqualTo("zh_CN.utf8");
    assertThat(Locales.utf8Among(List.of())).isEqualTo("C.UTF-8");
  }
}
