package dev.barge.store;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Every secret that a run has seen, so that none reaches its output. */
public final class Secrets {
  /** Hiding every occurrence of shorter text would garble messages, and give the text away. */
  private static final int MIN_LENGTH = 6;

  private final Set<String> known =
      new ConcurrentSkipListSet<>(
          // Longest first, since one secret may hold another.
          (a, b) -> a.length() != b.length() ? b.length() - a.length() : a.compareTo(b));

  public void add(String secret) {
    if (secret.length() >= MIN_LENGTH && known.add(secret)) {
      known.add(java.net.URLEncoder.encode(secret, StandardCharsets.UTF_8));
    }
  }

  /** Those that another process must hide if it is given these texts. It learns no others. */
  public List<String> within(List<String> texts) {
    return known.stream()
        .filter(secret -> texts.stream().anyMatch(text -> text.contains(secret)))
        .toList();
  }

  public String hideIn(String text) {
    String result = text;
    for (String secret : known) {
      result = result.replace(secret, "***");
    }
    return result;
  }
}
