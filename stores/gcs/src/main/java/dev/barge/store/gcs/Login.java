package dev.barge.store.gcs;

import dev.barge.http.Origin;
import org.jspecify.annotations.Nullable;

/** Whose access tokens are used. Equal logins are the same user. Some hold secrets. */
sealed interface Login {
  /** For messages. */
  String name();

  record Anonymous() implements Login {
    @Override
    public String name() {
      return "anonymous access";
    }
  }

  /** The service account of a VM or a Kubernetes pod. */
  record Machine(Origin metadataServer) implements Login {
    @Override
    public String name() {
      return "this machine's service account";
    }
  }

  /** The client's, in a worker. The mark is the same for logins that are equal there. */
  record OfClient(String name, String mark) implements Login {}

  /** Any of Google's JSON credential files. */
  record JsonFile(String name) implements Login {}

  record P12File(String email, String name) implements Login {}

  record InlineKey(String name, String email, @Nullable String keyId, String pem) implements Login {
    @Override
    public String toString() {
      return name;
    }
  }

  record User(String name, String clientId, String clientSecret, String refreshToken)
      implements Login {
    @Override
    public String toString() {
      return name;
    }
  }

  /** Acts as the service account that it names, by the right of another login. */
  record Impersonation(String name, Login source) implements Login {}
}
