package dev.barge.core.escape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Ability;
import dev.barge.store.Store;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class EscapedStoreTest {
  @Test
  void everyAbilityIsPassedOn() {
    assertThat(EscapedStore.class.getInterfaces()).contains(Ability.class.getPermittedSubclasses());
  }

  /** A default method would answer in place of the store below. */
  @Test
  void noMethodIsLeftToItsDefault() throws NoSuchMethodException {
    assertThat(EscapedStore.class.getMethods())
        .filteredOn(Method::isDefault)
        .containsExactly(Store.class.getMethod("as", Class.class));
  }
}
