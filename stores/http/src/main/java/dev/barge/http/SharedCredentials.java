package dev.barge.http;

import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Passes one store's tokens or keys from the client to its workers. So all act as the same user,
 * and only the client needs the files, programs and metadata service that they come from.
 */
public final class SharedCredentials<T> {
  /** While the client cannot renew a lease early, workers must not ask for it with each request. */
  private static final long LEAST_MILLIS = TimeUnit.SECONDS.toMillis(1);

  private static final long MOST_MILLIS = TimeUnit.DAYS.toMillis(1);

  /** The client spares its source by itself. */
  private static final long PAUSE_MILLIS = 1000;

  private final Settings settings;
  private final String name;
  private final Codec<T> codec;

  /** A token or key as text. */
  public interface Codec<T> {
    List<String> fields(T value);

    /** Also tells {@code secrets} of those among the fields. */
    T value(List<String> fields, Secrets secrets);
  }

  /** {@code store} tells the store from the others of its side. */
  public SharedCredentials(Settings settings, String store, Codec<T> codec) {
    this.settings = settings;
    this.name = "the credentials for " + store;
    this.codec = codec;
  }

  public static SharedCredentials<String> ofTokens(Settings settings, String store) {
    return new SharedCredentials<>(
        settings,
        store,
        new Codec<>() {
          @Override
          public List<String> fields(String token) {
            return List.of(token);
          }

          @Override
          public String value(List<String> fields, Secrets secrets) {
            secrets.add(fields.get(0));
            return fields.get(0);
          }
        });
  }

  /** On the client, makes the store's own leases and offers them. On a worker, borrows those. */
  public CredentialCache<T> share(StoreCall<CredentialCache<T>> make) throws StoreException {
    if (settings.client().isRemote()) {
      return fromClient();
    }
    CredentialCache<T> own = make.run();
    offer(own::current, credential -> own.drop(credential::equals));
    return own;
  }

  /** The answer has the times first, counted from now, since two machines' clocks may differ. */
  public void offer(CredentialCache.Source<T> current, StoreConsumer<Expiring<T>> onRefusal) {
    settings
        .client()
        .offer(
            name,
            refused -> {
              Expiring<T> credential = current.obtain();
              // Of all the workers that were refused with one lease, only the first has it
              // replaced.
              if (codec.fields(credential.value()).toString().equals(refused)) {
                onRefusal.accept(credential);
                credential = current.obtain();
              }
              List<String> answer =
                  new ArrayList<>(
                      List.of(
                          left(credential.renewAtMillis()), left(credential.expiresAtMillis())));
              answer.addAll(codec.fields(credential.value()));
              return answer;
            });
  }

  private static String left(long untilMillis) {
    return Long.toString(
        Math.max(LEAST_MILLIS, Math.min(MOST_MILLIS, untilMillis - System.currentTimeMillis())));
  }

  /** A lease that is dropped from the result is reported to the client as refused. */
  public CredentialCache<T> fromClient() {
    return new FromClient().leases;
  }

  private final class FromClient implements CredentialCache.Source<T> {
    final CredentialCache<T> leases = new CredentialCache<>("the client", this, PAUSE_MILLIS);

    /** One thread at a time obtains a lease. */
    private String last = "";

    @Override
    public Expiring<T> obtain() throws StoreException {
      String refused = leases.holds(any -> true) ? "" : last;
      List<String> answer = settings.client().<List<String>>query(name).ask(refused);
      long now = System.currentTimeMillis();
      List<String> fields = answer.subList(2, answer.size());
      last = fields.toString();
      return new Expiring<>(
          codec.value(fields, settings.secrets()),
          now + Long.parseLong(answer.get(0)),
          now + Long.parseLong(answer.get(1)));
    }
  }
}
