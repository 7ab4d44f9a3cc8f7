package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.token.SecretManager;

/** Reads error replies. Nearly all have status 403, so it is the exception in them that tells. */
final class WebErrors {
  /** The server does not know the operation or a parameter, as old ones and gateways may not. */
  static final class BadRequest extends IOException {
    private static final long serialVersionUID = 1;

    BadRequest(StoreException explained) {
      super(explained);
    }
  }

  private WebErrors() {}

  static IOException of(Response reply, String uri) throws IOException {
    Json remote;
    try {
      remote = Json.parse(reply.document()).object("RemoteException");
    } catch (IOException e) {
      return withoutException(reply, uri);
    }
    String type = remote.text("javaClassName");
    if (type == null) {
      return withoutException(reply, uri);
    }
    String message = Objects.toString(remote.text("message"), type);
    RemoteException error = new RemoteException(type, message);
    // A failure to identify the user hides its cause in its message.
    String cause = type.endsWith(".SecurityException") ? message : type;
    if (cause.contains("StandbyException") || cause.contains("ObserverRetryOnActiveException")) {
      return new StandbyException(message);
    }
    if (cause.contains("InvalidToken")) {
      return new SecretManager.InvalidToken(message);
    }
    if (reply.status() == 401 || type.endsWith(".SecurityException")) {
      return refused(uri, StoreException.summary(error));
    }
    if (reply.status() == 400) {
      return new BadRequest(
          StoreException.invalid(uri, StoreException.summary(error) + ".", error));
    }
    return type.equals(FileNotFoundException.class.getName())
        ? new FileNotFoundException(message)
        : error;
  }

  /** Whether the server did not look at the request, as opposed to refusing it. */
  static boolean isNoAnswer(IOException failure) {
    return failure instanceof StandbyException
        || failure instanceof SecretManager.InvalidToken
        || (failure instanceof StoreException known && !known.isAnswer());
  }

  /** Never "not found": a 404 from some other server must not pass for a missing file. */
  private static StoreException withoutException(Response reply, String uri) {
    int status = reply.status();
    String said = reply.route().origin().authority() + " answered " + status;
    if (status == 401 || status == 403) {
      return refused(uri, said);
    }
    if (status == 429 || status >= 500) {
      return new StoreException(
          status == 429 || status == 503 ? Kind.THROTTLED : Kind.UNAVAILABLE, uri, said + ".");
    }
    return StoreException.invalid(
        uri, said + ", which is no WebHDFS reply. Check that this is the NameNode's HTTP port.");
  }

  private static StoreException refused(String uri, String how) {
    return StoreException.denied(
        uri,
        ("the login was refused (%s). For a secured cluster, set"
                + " hadoop.security.authentication=kerberos and run kinit, or set %s.")
            .formatted(how, WebLogin.TOKEN));
  }
}
