package dev.barge.testkit.objectstore;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How an object is said to be encrypted, as the headers that S3 echoes. Nothing really is. */
record Encryption(Map<String, String> headers) {
  static final String KIND = "x-amz-server-side-encryption";
  static final String CUSTOMER = KIND + "-customer-";
  static final String SOURCE_CUSTOMER = "x-amz-copy-source-server-side-encryption-customer-";
  private static final String KMS_KEY = KIND + "-aws-kms-key-id";
  private static final Encryption DEFAULT = new Encryption(Map.of(KIND, "AES256"));

  static Encryption from(Map<String, String> request) {
    String kind = request.getOrDefault(KIND, "");
    boolean kms = kind.equals("aws:kms") || kind.equals("aws:kms:dsse");
    if (request.containsKey(KMS_KEY) && !kms) {
      throw Refusal.invalidArgument("A KMS key requires x-amz-server-side-encryption: aws:kms");
    }
    String keyMd5 = customerKeyMd5(request, CUSTOMER);
    if (keyMd5 != null) {
      if (!kind.isEmpty()) {
        throw Refusal.invalidArgument(
            "A customer key is incompatible with the encryption method specified");
      }
      return new Encryption(Map.of(CUSTOMER + "algorithm", "AES256", CUSTOMER + "key-md5", keyMd5));
    }
    if (kms) {
      return new Encryption(
          Map.of(KIND, kind, KMS_KEY, request.getOrDefault(KMS_KEY, "alias/aws/s3")));
    }
    if (!kind.isEmpty() && !kind.equals("AES256")) {
      throw Refusal.invalidArgument("The encryption method specified is not supported");
    }
    return DEFAULT;
  }

  boolean hidesMd5() {
    return !equals(DEFAULT);
  }

  /** Checks a request that reads or adds to the object: it needs the customer key, if any. */
  void checkAccess(Map<String, String> request) {
    if (request.containsKey(KIND) || request.containsKey(KMS_KEY)) {
      throw Refusal.invalidArgument(KIND + " header is not supported for this operation");
    }
    checkKey(request, CUSTOMER);
  }

  void checkKey(Map<String, String> request, String headerPrefix) {
    String needed = headers.get(CUSTOMER + "key-md5");
    String given = customerKeyMd5(request, headerPrefix);
    if (needed == null && given != null) {
      throw Refusal.invalidRequest("The encryption parameters are not applicable to this object");
    }
    if (needed != null && given == null) {
      throw Refusal.invalidRequest(
          "The object was stored using a form of Server Side Encryption. The correct parameters must be provided");
    }
    if (!Objects.equals(needed, given)) {
      throw Refusal.accessDenied(
          "Requests with a customer key must provide the correct secret key");
    }
  }

  private static @Nullable String customerKeyMd5(Map<String, String> request, String prefix) {
    if (request.keySet().stream().noneMatch(name -> name.startsWith(prefix))) {
      return null;
    }
    if (!"AES256".equals(request.get(prefix + "algorithm"))) {
      throw new Refusal(400, "InvalidEncryptionAlgorithmError", "The valid value is AES256");
    }
    byte[] key = Hashes.fromBase64(request.getOrDefault(prefix + "key", ""));
    if (key.length != 32) {
      throw Refusal.invalidArgument("The secret key was invalid for the specified algorithm");
    }
    String md5 = Hashes.base64(Hashes.md5(key));
    if (!md5.equals(request.get(prefix + "key-md5"))) {
      throw Refusal.invalidArgument(
          "The calculated MD5 hash of the key did not match the hash that was provided");
    }
    return md5;
  }
}
