package dev.barge.http;

import dev.barge.store.RequestGate;
import dev.barge.store.ResourceBudget;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Map;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.MessageSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to one server, over connections that it keeps. The caller's concurrency bounds
 * their number. It never retries, times out or follows a redirect.
 */
public final class Route implements AutoCloseable {
  private static final IdleConnections IDLE = new IdleConnections(ResourceBudget.idleConnections());

  private final Origin origin;
  final @Nullable Proxy proxy;
  private final @Nullable Tls tls;
  private final RequestGate gate;
  private boolean retired;

  /** A secure origin needs {@code tls}. */
  public Route(Origin origin, @Nullable Proxy proxy, @Nullable Tls tls, RequestGate gate) {
    if (origin.secure() != (tls != null)) {
      throw new IllegalArgumentException("TLS does not match " + origin);
    }
    this.origin = origin;
    this.proxy = proxy;
    this.tls = tls;
    this.gate = gate;
  }

  public Origin origin() {
    return origin;
  }

  /** Opens a connection, and keeps it for the next request. */
  void connect() throws IOException {
    try {
      giveBack(take());
    } catch (HttpException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** The same way to another host of the same scheme. */
  public Route to(Origin other) {
    return new Route(other, proxy, tls, gate);
  }

  /**
   * Sends a request, and returns a reply of any status, which the caller closes.
   *
   * @param target the path and query, already encoded
   * @param headers without Host and Content-Length
   */
  public Response exchange(
      String method, String target, Map<String, String> headers, @Nullable Body body)
      throws IOException {
    gate.pass(1);
    Connection connection = null;
    try {
      ClassicHttpRequest message = message(method, target, headers, body);
      connection = take();
      ClassicHttpResponse reply = connection.exchange(message);
      if (MessageSupport.canResponseHaveBody(method, reply)) {
        connection.receiveResponseEntity(reply);
      }
      Response response = new Response(reply, headers, connection, this);
      connection = null;
      return response;
    } catch (IOException | HttpException e) {
      if (connection != null && !(e instanceof StoreException)) {
        // If the server has restarted, the idle connections are dead too.
        close();
      }
      throw e instanceof IOException known ? known : new IOException(e.getMessage(), e);
    } finally {
      if (connection != null) {
        connection.discard();
      }
    }
  }

  private ClassicHttpRequest message(
      String method, String target, Map<String, String> headers, @Nullable Body body) {
    boolean forwarded = proxy != null && !origin.secure();
    ClassicHttpRequest message = new UncheckedTarget(method, forwarded ? origin + target : target);
    message.addHeader("host", origin.authority());
    headers.forEach(message::addHeader);
    message.addHeader("user-agent", "barge");
    if (proxy != null && forwarded) {
      Connection.authorize(message, proxy);
    }
    if (body != null || method.equals("PUT") || method.equals("POST")) {
      message.addHeader("content-length", Long.toString(body == null ? 0 : body.length()));
    }
    if (body != null) {
      message.setEntity(new EntityTemplate(body.length(), null, null, body.writer()::writeTo));
    }
    return message;
  }

  /**
   * Says why an exchange, or the reading of its reply, failed.
   *
   * @param ifUnknownHost what the user can do about that
   */
  public StoreException explain(String uri, Exception error, String ifUnknownHost) {
    if (error instanceof StoreException known) {
      return known;
    }
    String peer = proxy == null ? origin.authority() : "the proxy " + proxy;
    String summary = StoreException.summary(error);
    Kind kind = Kind.UNAVAILABLE;
    String reason = "the exchange with " + peer + " failed: " + summary + ".";
    if (error instanceof UnknownHostException) {
      reason = "cannot find " + peer + ". " + ifUnknownHost;
    } else if (error instanceof ConnectException) {
      reason = "cannot connect to " + peer + ": " + summary + ". Check the endpoint.";
    } else if (tls != null
        && error instanceof SSLException
        && error.getCause() instanceof CertificateException) {
      kind = Kind.DENIED;
      reason =
          "the certificate of %s is not trusted: %s. Check the host's name, or name its CA in %s."
              .formatted(
                  origin.authority(), summary.replaceFirst(".*Exception: ", ""), tls.bundleSetting);
    } else if (error instanceof SSLException) {
      reason += " If the server has no TLS, start the endpoint with http://.";
    }
    return new StoreException(kind, uri, reason, error);
  }

  private Connection take() throws IOException, HttpException {
    Connection reused = IDLE.takeNewest(this);
    return reused != null ? reused : Connection.open(origin, proxy, tls);
  }

  synchronized void giveBack(Connection connection) {
    if (retired) {
      connection.discard();
    } else {
      IDLE.keep(this, connection);
    }
  }

  /** Keeps no connection from now on, not even those that are still in use. */
  public synchronized void retire() {
    retired = true;
    close();
  }

  /** Drops the idle connections. The route can still be used. */
  @Override
  public void close() {
    IDLE.drop(this);
  }

  /** Sends its target as given. HttpCore would reject the double slash of a key like "/etc/x". */
  private static final class UncheckedTarget extends BasicClassicHttpRequest {
    private static final long serialVersionUID = 1;
    private final String target;

    UncheckedTarget(String method, String target) {
      super(method, (HttpHost) null, "/");
      this.target = target;
    }

    @Override
    public String getRequestUri() {
      return target;
    }
  }
}
