package dev.barge.store;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import org.jspecify.annotations.Nullable;

/**
 * Where MD5 and SHA come from. The JDK's are slow without the optimising compiler, which the
 * launcher turns off, but a native library is not worth loading for them alone.
 */
public final class MessageDigests {
  private static volatile @Nullable Provider faster;

  private MessageDigests() {}

  /** Offers a provider that is loaded anyway, and has every digest of {@link Algorithm}. */
  public static void prefer(Provider provider) {
    faster = provider;
  }

  public static MessageDigest named(String name) {
    Provider provider = faster;
    try {
      return provider == null
          ? MessageDigest.getInstance(name)
          : MessageDigest.getInstance(name, provider);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every provider in use has " + name, e);
    }
  }
}
