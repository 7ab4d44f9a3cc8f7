package dev.barge.store.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.http.Expiring;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OciCredentialsTest {
  private static final long NEVER = Expiring.NEVER;

  private final Deque<Expiring<Signer>> toCome = new ArrayDeque<>();
  private int asked;
  private final Credentials credentials =
      new Credentials(
          new Credentials.Source() {
            @Override
            public Expiring<Signer> obtain() throws StoreException {
              asked++;
              if (toCome.isEmpty()) {
                throw new StoreException(Kind.UNAVAILABLE, "federation", "is down.");
              }
              return toCome.remove();
            }

            @Override
            public String cure() {
              return "";
            }
          },
          new Settings(Map.of(), Map.of(), Map.of(), new Secrets()),
          "oci://b@n/");

  private Signer willGive(String keyId, long renewAt, long expiresAt) {
    toCome.add(new Expiring<>(new Signer(keyId, null), renewAt, expiresAt));
    return toCome.getLast().value();
  }

  // Declares what making the field above may throw.
  OciCredentialsTest() throws StoreException {}

  @Test
  void aKeyIsRenewedBeforeItExpires() throws StoreException {
    Signer old = willGive("old", 0, NEVER);
    Signer fresh = willGive("fresh", NEVER, NEVER);

    assertThat(credentials.current().value()).isSameAs(old);
    assertThat(credentials.current().value()).isSameAs(fresh);
    assertThat(credentials.current().value()).isSameAs(fresh);
    assertThat(asked).isEqualTo(2);
  }

  @Test
  void anOutageDoesNotStopAKeyThatStillWorks() throws StoreException {
    Signer old = willGive("old", 0, NEVER);

    for (int i = 0; i < 5; i++) {
      assertThat(credentials.current().value()).isSameAs(old);
    }

    assertThat(asked).isEqualTo(2);
  }

  @Test
  void anOutageIsReportedOnceTheKeyHasExpired() throws StoreException {
    willGive("old", 0, 0);
    credentials.current();

    assertThatThrownBy(credentials::current).hasMessageContaining("is down");
  }
}
