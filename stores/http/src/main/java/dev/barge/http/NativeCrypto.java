package dev.barge.http;

import dev.barge.store.MessageDigests;
import java.security.Provider;
import org.conscrypt.Conscrypt;
import org.jspecify.annotations.Nullable;

/** BoringSSL, which serves for TLS, signatures and, once it is loaded, all digests. */
public final class NativeCrypto {
  private static final @Nullable Provider PROVIDER = load();

  private NativeCrypto() {}

  /** Null where its library does not load, or the user wants the JDK's. */
  public static @Nullable Provider provider() {
    return PROVIDER;
  }

  private static @Nullable Provider load() {
    if (Boolean.getBoolean("barge.jdkTls") || !Conscrypt.isAvailable()) {
      return null;
    }
    Provider provider = Conscrypt.newProvider();
    MessageDigests.prefer(provider);
    return provider;
  }
}
