package dev.barge.core.escape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Names;
import java.lang.reflect.Method;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EscapesTest {
  /** Much as on Windows. */
  private static final Escapes STRICT =
      new Escapes(
          (directory, name) ->
              name.matches("(?s).*[:\\n].*|.*\\.(/.*)?|(.*/)?con(\\..*|/.*)?")
                  ? "refused"
                  : Names.fileSystemProblem(name));

  @Provide
  Arbitrary<String> paths() {
    return Arbitraries.of(
            "a", "~", "~~", "3A", "7E", "~3A~", "~7E~", "~2F~", ":", ".", "/", "\n", "\0", "con",
            "é", "😀")
        .list()
        .ofMaxSize(8)
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = "1", tries = 5000)
  void everyPathGetsALegalSpellingThatLeadsBack(@ForAll("paths") String path) {
    String stored = STRICT.stored(path);

    assertThat(STRICT.original(stored)).isEqualTo(path);
    assertThat(STRICT.problem("", path)).isNull();
    for (int end = 0; end <= path.codePointCount(0, path.length()); end++) {
      String prefix = path.substring(0, path.offsetByCodePoints(0, end));
      assertThat(stored.replaceAll("~~(?=con)", ""))
          .startsWith(STRICT.storedPrefix(prefix).replaceAll("~~(?=con)", ""));
    }
  }

  @Property(seed = "2", tries = 5000)
  void noTwoLegalPathsHaveOneOriginal(@ForAll("paths") String path) {
    String legal = path.replaceAll("[:\\n\\x00./]|con", "~") + "/a";

    assertThat(STRICT.stored(STRICT.original("a" + legal))).isEqualTo("a" + legal);
  }

  @ParameterizedTest
  @CsvSource({
    "12:30/a, 12~3A~30/a",
    "a//b/, a/~~/b/",
    "../x., ..~~/x.~~",
    "con.txt, ~~con.txt~~",
    "12~3A~30, 12~7E~3A~7E~30",
    "a~b~41~, a~b~41~",
    "ts=00%3A00, ts=00%3A00"
  })
  void theSpellingsNeverChange(String path, String stored) {
    assertThat(STRICT.stored(path)).isEqualTo(stored);
  }

  @ParameterizedTest
  @CsvSource({
    "dev.barge.store.Store, EscapedStore",
    "dev.barge.store.Upload, EscapedUpload",
    "dev.barge.store.Listing, EscapedListing"
  })
  void noOptionalMethodIsLeftToItsDefault(Class<?> type, String wrapper) throws Exception {
    Class<?> wrapping = Class.forName(Escapes.class.getPackageName() + "." + wrapper);

    for (Method method : type.getDeclaredMethods()) {
      // An ability must be the wrapper's own, which is what the default gives.
      if (method.isDefault() && !method.getName().equals("as")) {
        assertThat(
                wrapping
                    .getMethod(method.getName(), method.getParameterTypes())
                    .getDeclaringClass())
            .as(method.toString())
            .isEqualTo(wrapping);
      }
    }
  }
}
