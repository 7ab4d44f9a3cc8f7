package dev.barge.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each parser takes its samples, and takes or refuses seeded mutations of them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MutationTest {
  private static final int ROUNDS = Integer.getInteger("barge.rounds", 400);
  private static final List<String> AWKWARD =
      List.of(
          "\0",
          "\r",
          "\n",
          "\u00ff",
          "\u00ef\u00bb\u00bf",
          "\u007f\u00ff\u00ff\u00ff",
          "-",
          "%",
          "99999999999999999999",
          "\\",
          "/",
          "..",
          "[",
          "]",
          "{",
          "}",
          "(",
          "\"",
          "<",
          "&",
          " ",
          "null",
          "*",
          "^");

  static List<Parser> parsers() {
    return Fuzz.PARSERS;
  }

  @ParameterizedTest
  @MethodSource("parsers")
  void takesOrRefusesAnything(Parser parser) {
    List<byte[]> samples = parser.samples();
    assertThat(samples).isNotEmpty().allMatch(parser::takes, "taken");
    Random random = new Random(parser.name().hashCode());
    for (int round = 0; round < ROUNDS; round++) {
      byte[] input = mutated(samples.get(round % samples.size()), random);
      try {
        parser.takes(input);
      } catch (RuntimeException | Error e) {
        throw new AssertionError(parser + " fails on " + HexFormat.of().formatHex(input), e);
      }
    }
  }

  private static byte[] mutated(byte[] sample, Random random) {
    StringBuilder bytes = new StringBuilder(new String(sample, ISO_8859_1));
    for (int edits = 1 + random.nextInt(3); edits > 0 && !bytes.isEmpty(); edits--) {
      int at = random.nextInt(bytes.length());
      int end = Math.min(bytes.length(), at + 1 + random.nextInt(8));
      String awkward = AWKWARD.get(random.nextInt(AWKWARD.size()));
      switch (random.nextInt(6)) {
        case 0 -> bytes.setCharAt(at, (char) (bytes.charAt(at) ^ (1 << random.nextInt(8))));
        case 1 -> bytes.delete(at, end);
        case 2 -> bytes.insert(at, awkward);
        case 3 -> bytes.replace(at, at + awkward.length(), awkward);
        case 4 -> bytes.insert(at, bytes.substring(at, end).repeat(1 << random.nextInt(6)));
        default -> bytes.setLength(at);
      }
    }
    return bytes.toString().getBytes(ISO_8859_1);
  }
}
