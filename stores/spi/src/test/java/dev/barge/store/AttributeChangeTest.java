package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttributeChangeTest {
  private final List<String> calls = new ArrayList<>();

  private static Preserved file(String group, int mode) {
    return Preserved.NONE.with(Attribute.GROUP, group).withMode(mode);
  }

  private void change(Preserved now, Preserved wanted) throws StoreException {
    new AttributeChange(
            "f",
            now,
            wanted,
            (attribute, values) -> {
              calls.add(attribute.label() + " " + values.required(attribute));
              if (attribute == Attribute.XATTR) {
                throw new StoreException(StoreException.Kind.DENIED, "f", "no.");
              }
            })
        .apply();
  }

  @Test
  void neitherGroupEverHasTheOthersRights() throws StoreException {
    change(file("old", 0660), file("new", 0650));
    assertThat(calls).containsExactly("mode 0640", "group new", "mode 0650");
  }

  @Test
  void whatIsEqualCostsNothing() throws StoreException {
    change(file("same", 0444), file("same", 0444));
    assertThat(calls).isEmpty();
  }

  @Test
  void setIdBitsComeBackAfterANewGroup() throws StoreException {
    change(file("old", 02755), file("new", 02755));
    assertThat(calls).containsExactly("group new", "mode 2755");
  }

  @Test
  void aReadOnlyFileIsLockedAgainAfterARefusal() {
    assertThatThrownBy(() -> change(file("g", 0440), file("g", 0440).with(Attribute.XATTR, "none")))
        .hasMessageContaining("cannot keep xattr: no.");
    assertThat(calls).containsExactly("mode 0640", "xattr none", "mode 0440");
  }
}
