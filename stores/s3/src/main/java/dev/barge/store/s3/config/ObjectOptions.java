package dev.barge.store.s3.config;

import dev.barge.http.Json;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.Names;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The headers for storage class, encryption, ACL and requester pays.
 *
 * @param prefix of the service's own headers
 * @param always for every request
 * @param creating for requests that start an object
 * @param customerKey for requests that touch an object's bytes or checksum
 */
public record ObjectOptions(
    String prefix,
    Map<String, String> always,
    Map<String, String> creating,
    Map<String, String> customerKey) {

  public static final String ENCRYPTION = "server-side-encryption";
  private static final int CUSTOMER_KEY_BYTES = 32;

  private static final List<String> CLASSES =
      List.of(
          "STANDARD",
          "STANDARD_IA",
          "ONEZONE_IA",
          "INTELLIGENT_TIERING",
          "GLACIER_IR",
          "GLACIER",
          "DEEP_ARCHIVE",
          "REDUCED_REDUNDANCY");
  private static final List<String> ACLS =
      List.of(
          "private",
          "public-read",
          "public-read-write",
          "authenticated-read",
          "aws-exec-read",
          "log-delivery-write",
          "bucket-owner-read",
          "bucket-owner-full-control");

  public static ObjectOptions none(String prefix) {
    return new ObjectOptions(prefix, new HashMap<>(), new HashMap<>(), new HashMap<>());
  }

  /** From S3A's settings. */
  public static ObjectOptions resolve(BucketSettings settings, Endpoint endpoint)
      throws StoreException {
    ObjectOptions options = none("x-amz-");
    if (settings.flag("requester.pays.enabled", false)) {
      options.always.put("x-amz-request-payer", "requester");
    }
    Value named = settings.settings().storageClassOr(settings.find("create.storage.class"));
    if (named != null && !endpoint.isAmazons() && named.text().matches("[\\w.-]+")) {
      // Other servers have classes of their own.
      options.set("storage-class", Objects.requireNonNullElse(named.among(CLASSES), named.text()));
    } else {
      options.choose("storage-class", named, CLASSES);
    }
    options.choose("acl", settings.find("acl.default"), ACLS);
    options.addEncryption(settings);
    return options;
  }

  /** For a request that starts the object with this key. */
  public Map<String, String> creating(String key) {
    if (!Names.isBookkeeping(key)) {
      return creating;
    }
    Map<String, String> classless = new HashMap<>(creating);
    classless.remove(prefix + "storage-class");
    return classless;
  }

  /** Gives new objects a header, named without its prefix, unless the value is null. */
  public void set(String header, @Nullable String value) throws StoreException {
    if (value == null) {
      return;
    }
    if (!value.matches("[ -~]+")) {
      throw StoreException.invalid(
          "the setting for " + prefix + header, "holds a line break or a non-ASCII character.");
    }
    creating.put(prefix + header, value);
  }

  /** The same, for a setting that must be one of some choices. */
  public void choose(String header, @Nullable Value value, List<String> choices)
      throws StoreException {
    set(header, value == null ? null : value.oneOf(choices));
  }

  private void addEncryption(BucketSettings settings) throws StoreException {
    Value algorithm =
        settings.credential("encryption.algorithm", "server-side-encryption-algorithm");
    Value key = settings.secret("encryption.key", "server-side-encryption.key");
    Value context = settings.credential("encryption.context");
    switch (algorithm == null ? "" : algorithm.text().toUpperCase(Locale.ROOT)) {
      case "" -> {}
      case "AES256", "SSE-S3" -> set(ENCRYPTION, "AES256");
      case "SSE-KMS", "AWS:KMS" -> addKms("aws:kms", key, context);
      case "DSSE-KMS", "AWS:KMS:DSSE" -> addKms("aws:kms:dsse", key, context);
      case "SSE-C" -> addCustomerKey("fs.s3a.encryption.key", key);
      default ->
          throw BucketSettings.invalid(
              Objects.requireNonNull(algorithm), "AES256, SSE-KMS, DSSE-KMS or SSE-C");
    }
    requireUsed(key, algorithm, settings, "-aws-kms-key-id", "-customer-key");
    requireUsed(context, algorithm, settings, "-context");
  }

  /**
   * Refuses a key or the like that has gone into none of the encryption headers with these endings,
   * unless the algorithm was chosen in a stronger place.
   */
  public void requireUsed(
      @Nullable Value value, @Nullable Value algorithm, BucketSettings settings, String... endings)
      throws StoreException {
    if (value == null || (algorithm != null && settings.beats(algorithm, value))) {
      return;
    }
    for (String ending : endings) {
      String header = prefix + ENCRYPTION + ending;
      if (creating.containsKey(header) || customerKey.containsKey(header)) {
        return;
      }
    }
    throw ConnectorKeys.refusal(value, "needs an encryption algorithm that takes it, such as KMS.");
  }

  private void addKms(String algorithm, @Nullable Value keyId, @Nullable Value context)
      throws StoreException {
    set(ENCRYPTION, algorithm);
    set(ENCRYPTION + "-aws-kms-key-id", BucketSettings.textOf(keyId));
    if (context != null) {
      set(ENCRYPTION + "-context", Base64.getEncoder().encodeToString(Json.write(pairs(context))));
    }
  }

  private static Map<String, String> pairs(Value list) throws StoreException {
    Map<String, String> pairs = new TreeMap<>();
    for (String pair : list.text().split("\\s*[,\\n][,\\s]*", 0)) {
      String[] halves = pair.split("\\s*=\\s*", 2);
      if (halves.length < 2 || halves[0].isEmpty()) {
        throw BucketSettings.invalid(list, "pairs such as team=sales,stage=test");
      }
      pairs.put(halves[0], halves[1]);
    }
    return pairs;
  }

  public void addCustomerKey(String setting, @Nullable Value key) throws StoreException {
    String base64 = key == null ? null : key.text();
    if (base64 == null || !base64.matches("[A-Za-z0-9+/]{43}=")) {
      throw StoreException.invalid(
          setting, "SSE-C needs a key of " + CUSTOMER_KEY_BYTES + " bytes, in base64.");
    }
    customerKey.put(prefix + ENCRYPTION + "-customer-algorithm", "AES256");
    customerKey.put(prefix + ENCRYPTION + "-customer-key", base64);
    Checksum md5 = Algorithm.MD5.of(Base64.getDecoder().decode(base64));
    customerKey.put(prefix + ENCRYPTION + "-customer-key-md5", md5.base64());
  }

  /** Differs between options that would make different objects, and gives no key away. */
  public String fingerprint() {
    return Integer.toHexString(
        creating.hashCode() * 31
            + Objects.hashCode(customerKey.get(prefix + ENCRYPTION + "-customer-key-md5")));
  }

  /** The customer key, as the request for a copy names it for its source. */
  public Map<String, String> customerKeyAsCopySource() {
    Map<String, String> headers = new HashMap<>();
    customerKey.forEach(
        (name, value) -> headers.put(name.replace(prefix, prefix + "copy-source-"), value));
    return headers;
  }

  @Override
  public String toString() {
    return "ObjectOptions";
  }
}
