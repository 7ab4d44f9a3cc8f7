package dev.barge.testkit.objectstore;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Who can get access tokens, and which tokens work. Every account sees all buckets. */
public final class GcsAccounts {
  /** The account whose tokens the metadata server gives out. */
  public static final String MACHINE = "machine@project.iam.gserviceaccount.com";

  public static final String TOKEN_PREFIX = "ya29.";

  private static final Set<Operation> READING =
      Set.of(Operation.LIST_OBJECTS, Operation.HEAD_OBJECT, Operation.GET_OBJECT);

  private final Map<String, GcsServiceKey> keys = new ConcurrentHashMap<>();
  private final Map<List<String>, String> users = new ConcurrentHashMap<>();
  private final Map<String, String> workloads = new ConcurrentHashMap<>();
  private final Set<List<String>> impersonations = ConcurrentHashMap.newKeySet();
  private final Map<String, Grant> live = new ConcurrentHashMap<>();
  private final List<String> issued = new CopyOnWriteArrayList<>();
  private final Set<String> callers = ConcurrentHashMap.newKeySet();
  private volatile Duration lifetime = Duration.ofHours(1);
  private volatile boolean publicReads;

  private record Grant(String account, Instant expires) {}

  GcsAccounts() {}

  public void add(GcsServiceKey key) {
    keys.put(key.email(), key);
  }

  /** The key gets no more tokens. */
  public void remove(GcsServiceKey key) {
    keys.remove(key.email());
  }

  public void addUser(String email, String clientId, String clientSecret, String refreshToken) {
    users.put(List.of(clientId, clientSecret, refreshToken), email);
  }

  /** Trusts a token from another identity provider. */
  public void addWorkload(String account, String subjectToken) {
    workloads.put(subjectToken, account);
  }

  public void allowImpersonation(String caller, String account) {
    impersonations.add(List.of(caller, account));
  }

  public void allowPublicReads() {
    publicReads = true;
  }

  /** Of the tokens that are issued from now on. */
  public void tokenLifetime(Duration duration) {
    lifetime = duration;
  }

  /** Ends every token so far, ahead of its time. */
  public void expireTokens() {
    live.clear();
  }

  public List<String> issuedTokens() {
    return List.copyOf(issued);
  }

  /** The accounts that have made requests for storage. */
  public Set<String> callers() {
    return Set.copyOf(callers);
  }

  @Nullable GcsServiceKey key(String email) {
    return keys.get(email);
  }

  @Nullable String user(String clientId, String clientSecret, String refreshToken) {
    return users.get(List.of(clientId, clientSecret, refreshToken));
  }

  @Nullable String workload(String subjectToken) {
    return workloads.get(subjectToken);
  }

  boolean mayImpersonate(String caller, String account) {
    return impersonations.contains(List.of(caller, account));
  }

  Duration lifetime() {
    return lifetime;
  }

  String issue(String account) {
    String token = TOKEN_PREFIX + Hashes.hex(Hashes.random(32));
    live.put(token, new Grant(account, Instant.now().plus(lifetime)));
    issued.add(token);
    return token;
  }

  /** The account behind an Authorization header. */
  String bearer(String authorization) {
    Grant grant = authorization.startsWith("Bearer ") ? live.get(authorization.substring(7)) : null;
    if (grant == null || grant.expires().isBefore(Instant.now())) {
      throw new Refusal(401, "AuthenticationRequired", "Invalid Credentials");
    }
    return grant.account();
  }

  void authorize(String authorization, Operation operation) {
    if (!authorization.isEmpty()) {
      callers.add(bearer(authorization));
    } else if (!publicReads || !READING.contains(operation)) {
      throw new Refusal(401, "AccessDenied", "Anonymous caller does not have access.");
    }
  }
}
