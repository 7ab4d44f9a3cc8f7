package dev.barge.core.text;

import dev.barge.store.Algorithm;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Short names that stand for longer texts. Users' state and targets hold them, so they can never
 * change.
 */
public final class Digest {
  private Digest() {}

  /** Thirty-two hex digits. */
  public static String of(List<String> values) {
    return Algorithm.SHA256
        .of(String.join("\0", values).getBytes(StandardCharsets.UTF_8))
        .hex()
        .substring(0, 32);
  }
}
