package dev.barge.store.s3.osscos;

import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.s3.S3Errors;
import dev.barge.store.s3.Service;
import dev.barge.store.s3.auth.AccessKeys;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What OSS and COS have in common. Only their own APIs are known to report a CRC-64. */
abstract class Crc64Service implements Service {
  private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9-]{1,61}[a-z0-9]");

  /** A URI's {@code bucket[.endpoint]}. */
  record Authority(String bucket, @Nullable String endpoint) {
    static Authority of(Location location, String example) throws StoreException {
      String[] halves = location.authority().split("\\.", 2);
      if (!BUCKET.matcher(halves[0]).matches()) {
        // What was typed is left out, since it may be a mistyped login.
        throw StoreException.invalid(
            location.scheme() + "://...",
            "a bucket's name must follow, in lower-case letters, digits and dashes, as in %s."
                .formatted(example));
      }
      return new Authority(halves[0], halves.length == 2 ? halves[1] : null);
    }
  }

  @Override
  public ServerError error(Response response, Xml body, @Nullable AccessKeys keys) {
    String code = body.child("Code").text();
    String message = body.child("Message").text();
    ErrorCategory category =
        switch (code) {
          case "SecurityTokenExpired" -> ErrorCategory.EXPIRED;
          // Both services forget temporary keys when they expire.
          case "InvalidAccessKeyId" ->
              isTemporary(keys) ? ErrorCategory.EXPIRED : ErrorCategory.KEYS_REFUSED;
          case "InvalidSecurityToken" -> ErrorCategory.KEYS_REFUSED;
          case "FileAlreadyExists" -> ErrorCategory.TAKEN;
          case "InvalidDigest" -> ErrorCategory.DAMAGED;
          case "UserNetworkTooSlow" -> ErrorCategory.FAILING;
          default ->
              message.startsWith("Request has expired")
                  ? ErrorCategory.CLOCK_SKEW
                  : category(response.status(), code);
        };
    return new ServerError(response, code, message, category);
  }

  ErrorCategory category(int status, String code) {
    return S3Errors.category(status, code);
  }

  @Override
  public boolean forbidsOverwrites() {
    return true;
  }

  @Override
  public Map<String, String> condition(@Nullable String version) {
    return version == null
        ? Map.of(profile().headerPrefix() + "forbid-overwrite", "true")
        : Map.of();
  }

  @Override
  public boolean mayMeanExpiry(int status, @Nullable AccessKeys keys) {
    return (status == 400 || status == 403) && isTemporary(keys);
  }

  private static boolean isTemporary(@Nullable AccessKeys keys) {
    return keys != null && keys.token() != null;
  }

  @Override
  public @Nullable String keyProblem(String key) {
    return key.startsWith("/") || key.startsWith("\\")
        ? "a key in " + profile().name() + " cannot start with / or \\"
        : null;
  }

  /** Checks names against a pattern, which {@code rule} puts in words, and sizes against limits. */
  @Nullable String metadataProblem(
      Map<String, String> metadata, Pattern legalName, String rule, int maxEach, int maxTotal) {
    int total = 0;
    for (Map.Entry<String, String> field : new TreeMap<>(metadata).entrySet()) {
      int bytes = Names.utf8Length(field.getKey()) + Names.utf8Length(field.getValue());
      total += bytes;
      String broken =
          !legalName.matcher(field.getKey()).matches()
              ? rule
              : total > maxTotal
                  ? "an object has room for " + maxTotal + " bytes of it"
                  : bytes > maxEach ? "one field has room for " + maxEach + " bytes" : null;
      if (broken != null) {
        return profile().name() + " cannot keep the metadata \"" + field.getKey() + "\": " + broken;
      }
    }
    return null;
  }
}
