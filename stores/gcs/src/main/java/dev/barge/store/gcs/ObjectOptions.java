package dev.barge.store.gcs;

import dev.barge.http.objects.PartSizes;
import dev.barge.store.Algorithm;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How objects are stored.
 *
 * @param storageClass null for the bucket's default
 * @param customerKey the headers that carry the user's own encryption key; empty without one
 */
record ObjectOptions(@Nullable String storageClass, Map<String, String> customerKey) {
  private static final List<String> CLASSES =
      List.of("STANDARD", "NEARLINE", "COLDLINE", "ARCHIVE");
  private static final String KEY_HASH = "x-goog-encryption-key-sha256";

  private static final int MAX_PARTS = 10_000;

  static ObjectOptions resolve(GcsSettings settings) throws StoreException {
    return new ObjectOptions(
        settings.storageClass("create.storage.class", CLASSES), customerKey(settings));
  }

  private static Map<String, String> customerKey(GcsSettings settings) throws StoreException {
    Value key = settings.secret("encryption.key");
    settings.choice("encryption.algorithm", "AES256");
    if (key == null) {
      Value rest = settings.find("encryption.algorithm", "encryption.key.hash");
      if (rest != null) {
        throw StoreException.invalid(rest.key(), "needs fs.gs.encryption.key.");
      }
      return Map.of();
    }
    if (!key.text().matches("[A-Za-z0-9+/]{43}=")) {
      throw StoreException.invalid(key.key(), "must be a 256-bit key in base64.");
    }
    String hash = Algorithm.SHA256.of(Base64.getDecoder().decode(key.text())).base64();
    Value given = settings.credential("encryption.key.hash");
    if (given != null && !given.text().equals(hash)) {
      throw StoreException.invalid(
          given.key(), "is not the SHA-256 of " + key.key() + ". Correct it, or leave it out.");
    }
    return Map.of(
        "x-goog-encryption-algorithm",
        "AES256",
        "x-goog-encryption-key",
        key.text(),
        KEY_HASH,
        hash);
  }

  Map<String, String> customerKeyAsCopySource() {
    Map<String, String> headers = new HashMap<>();
    customerKey.forEach(
        (name, value) -> headers.put(name.replace("x-goog-", "x-goog-copy-source-"), value));
    return headers;
  }

  /** A request costs up to ten times as much in a cold class, so its parts are larger. */
  PartSizes partSizes() {
    boolean cold = storageClass != null && !storageClass.equals("STANDARD");
    return new PartSizes(cold ? 32 << 20 : 8 << 20, MAX_PARTS);
  }

  /** Differs between options that would make different objects. It has no colon and no secret. */
  String fingerprint() {
    return Objects.requireNonNullElse(storageClass, "")
        + "-"
        + Integer.toHexString(customerKey.getOrDefault(KEY_HASH, "").hashCode());
  }
}
