package dev.barge.testkit.objectstore;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Who may call the server, and what they may not do. All keys see all buckets. */
public final class Accounts {
  private record Denial(String keyId, Action action) {}

  private final Map<String, AccessKey> keys = new ConcurrentHashMap<>();
  private final Set<String> expired = ConcurrentHashMap.newKeySet();
  private final Set<Denial> denials = ConcurrentHashMap.newKeySet();
  private final List<Map<String, String>> assumedRoles = new CopyOnWriteArrayList<>();
  private volatile boolean anonymousAllowed;
  private volatile @Nullable Duration roleLifetime;

  Accounts() {}

  public AccessKey addKey(String id, String secret) {
    return add(new AccessKey(id, secret, ""));
  }

  /** A new temporary key, which works until a test expires it. */
  public AccessKey addTemporaryKey() {
    return add(
        new AccessKey(
            "TEMP" + Hashes.hex(Hashes.random(8)).toUpperCase(Locale.ROOT),
            Hashes.base64(Hashes.random(30)),
            Hashes.base64(Hashes.random(64))));
  }

  /** From now on the key gets 400 ExpiredToken. */
  public void expire(AccessKey key) {
    expired.add(key.id());
  }

  /** Expires the temporary keys issued so far, those of AssumeRole included. */
  public void expireTemporaryKeys() {
    keys.values().stream().filter(key -> !key.sessionToken().isEmpty()).forEach(this::expire);
  }

  public void deny(AccessKey key, Action... actions) {
    for (Action action : actions) {
      denials.add(new Denial(key.id(), action));
    }
  }

  public void allow(AccessKey key, Action... actions) {
    for (Action action : actions) {
      denials.remove(new Denial(key.id(), action));
    }
  }

  public void allowAnonymous(boolean allowed) {
    anonymousAllowed = allowed;
  }

  /** Overrides the lifetime that AssumeRole reports, to make a client refresh early. */
  public void reportRoleLifetime(Duration lifetime) {
    roleLifetime = lifetime;
  }

  /** The form fields, such as {@code RoleArn}, of each AssumeRole that succeeded. */
  public List<Map<String, String>> assumedRoles() {
    return List.copyOf(assumedRoles);
  }

  AccessKey assumeRole(Map<String, String> form) {
    assumedRoles.add(form);
    return addTemporaryKey();
  }

  Duration roleLifetime(Duration requested) {
    return Objects.requireNonNullElse(roleLifetime, requested);
  }

  String secretOf(String keyId, String sessionToken) {
    AccessKey key = keys.get(keyId);
    if (key == null || (sessionToken.isEmpty() && !key.sessionToken().isEmpty())) {
      throw new Refusal(
          403,
          "InvalidAccessKeyId",
          "The AWS Access Key Id you provided does not exist in our records");
    }
    if (!key.sessionToken().equals(sessionToken)) {
      throw new Refusal(
          400, "InvalidToken", "The provided token is malformed or otherwise invalid");
    }
    if (expired.contains(keyId)) {
      throw new Refusal(400, "ExpiredToken", "The provided token has expired");
    }
    return key.secret();
  }

  void require(S3Request request, Action action) {
    if (!allows(request, action)) {
      throw Refusal.accessDenied("Access Denied");
    }
  }

  boolean allows(S3Request request, Action action) {
    return !denials.contains(new Denial(request.accessKeyId(), action));
  }

  boolean allowsAnonymous() {
    return anonymousAllowed;
  }

  private AccessKey add(AccessKey key) {
    keys.put(key.id(), key);
    return key;
  }
}
