package dev.barge.store;

import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The modification time that every copy gets unasked. A file system may keep it coarsely or keep
 * none, but one that would put another in its place fails the file.
 */
public final class FileTimes {
  /** From a day into 1980, where FAT starts, to the end of 32-bit seconds in 2038. */
  private static final long FIRST_ORDINARY_MILLIS = 315_619_200_000L;

  private static final long LAST_ORDINARY_MILLIS = Integer.MAX_VALUE * 1000L;
  private static final long COARSEST_TICK_MILLIS = 2000;

  private FileTimes() {}

  /** Sets a file's time, and returns the one that it then has, or null after a refusal. */
  public interface Setter {
    @Nullable Long set(long millis) throws IOException;
  }

  /** Whether every file system that keeps times has room for it. */
  public static boolean isOrdinary(long millis) {
    return millis >= FIRST_ORDINARY_MILLIS && millis <= LAST_ORDINARY_MILLIS;
  }

  /** Sets a time that is not ordinary. Fails if the file takes an ordinary one, and not this. */
  public static void setOrFail(String uri, long millis, Setter file) throws IOException {
    if (!takes(file, millis) && takes(file, FIRST_ORDINARY_MILLIS)) {
      throw outOfRange(uri, millis);
    }
  }

  private static boolean takes(Setter file, long millis) throws IOException {
    Long kept = file.set(millis);
    return kept != null && Math.abs((double) kept - millis) < COARSEST_TICK_MILLIS;
  }

  public static StoreException outOfRange(String uri, long millis) {
    return StoreException.invalid(
        uri,
        "the file system cannot hold the modification time %s. Give the source another, or --exclude it."
            .formatted(Instant.ofEpochMilli(millis)));
  }
}
