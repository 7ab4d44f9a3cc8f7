package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StoreTest {
  /** What only some stores need belongs in {@link Traits} or in an {@link Ability}. */
  @Test
  void theInterfaceStaysSmall() {
    assertThat(Store.class.getMethods()).hasSizeLessThanOrEqualTo(20);
  }
}
