package dev.barge.store;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The client's site files and credential providers, as a worker sees them. */
final class RemoteSiteFiles implements SiteFiles {
  static final String VALUE = "a value in the site files";
  static final String SECRET = "a value in the credential providers";

  private final ClientEnvironment client;
  private final Map<List<String>, List<String>> known = new ConcurrentHashMap<>();

  RemoteSiteFiles(ClientEnvironment client) {
    this.client = client;
  }

  @Override
  public @Nullable String get(String key) throws StoreException {
    return ask(VALUE, key);
  }

  @Override
  public @Nullable String secret(String key) throws StoreException {
    return ask(SECRET, key);
  }

  /** A worker is told only of keys that it names. */
  @Override
  public Set<String> keys() {
    return Set.of();
  }

  private @Nullable String ask(String name, String key) throws StoreException {
    List<String> answer = known.get(List.of(name, key));
    if (answer == null) {
      answer = client.<List<String>>query(name).ask(key);
      known.put(List.of(name, key), answer);
    }
    return answer.isEmpty() ? null : answer.get(0);
  }

  @Override
  public String origin(String key, String value) {
    return "the client";
  }
}
