package dev.barge.core.runtime;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.Typos;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Limits that users seldom need to change.
 *
 * @param stallTimeout how long an operation may go without progress
 * @param attempts how often an operation is tried against a failing store
 * @param maxConcurrency the most files and parts in flight
 * @param memoryBytes the budget for all buffers
 */
public record Tuning(Duration stallTimeout, int attempts, int maxConcurrency, long memoryBytes) {
  private static final String STALL_TIMEOUT = "barge.stall.seconds";
  private static final String ATTEMPTS = "barge.attempts";
  private static final String MAX_CONCURRENCY = "barge.concurrency.max";
  private static final List<String> KEYS =
      List.of(
          STALL_TIMEOUT,
          ATTEMPTS,
          MAX_CONCURRENCY,
          Settings.SITE_DIRECTORY,
          Settings.PRINCIPAL,
          Settings.KEYTAB,
          Settings.SHARE_CALLS);
  private static final long MAX_MEMORY_BYTES = 1L << 30;

  /** The defaults, with any {@code barge.*} settings applied. */
  public static Tuning from(Map<String, String> settings) throws StoreException {
    for (String key : settings.keySet()) {
      if (key.startsWith("barge.") && !KEYS.contains(key)) {
        String meant = Typos.nearest(key, KEYS);
        throw StoreException.invalid(
            key,
            "unknown setting. "
                + (meant == null
                    ? "Barge has " + String.join(", ", KEYS) + "."
                    : "Did you mean " + meant + "?"));
      }
    }
    return new Tuning(
        Duration.ofSeconds(number(settings, STALL_TIMEOUT, 60)),
        number(settings, ATTEMPTS, 10),
        number(settings, MAX_CONCURRENCY, 512),
        Math.min(Runtime.getRuntime().maxMemory() / 2, MAX_MEMORY_BYTES));
  }

  private static int number(Map<String, String> settings, String key, int unset)
      throws StoreException {
    String text = settings.get(key);
    if (text == null) {
      return unset;
    }
    if (!text.strip().matches("[1-9]\\d{0,3}")) {
      throw StoreException.mustBe(key, "a whole number from 1 to 9999", text);
    }
    return Integer.parseInt(text.strip());
  }
}
