package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class NamesTest {
  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of("a", "/", "-", "é", "～", "😀", "𐀀")
        .list()
        .ofMaxSize(4)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1")
  void orderIsThatOfUnsignedUtf8(@ForAll("names") String left, @ForAll("names") String right) {
    int expected =
        Arrays.compareUnsigned(
            left.getBytes(StandardCharsets.UTF_8), right.getBytes(StandardCharsets.UTF_8));
    assertThat(Integer.signum(Names.compare(left, right))).isEqualTo(Integer.signum(expected));
  }

  @Test
  void onlyGeneratedNamesAreWorkFiles() {
    NewFile file = new NewFile("d/f", 0, Attributes.of(null), "0123456789abcdef", false);
    String work = file.newWorkFile();
    assertThat(Names.parent(work)).isEqualTo("d/");
    assertThat(work).isNotEqualTo(file.newWorkFile());
    assertThat(Names.isWorkFile(Names.last(work))).isTrue();
    assertThat(Names.isWorkFile(".barge-notes.tmp")).isFalse();
  }
}
