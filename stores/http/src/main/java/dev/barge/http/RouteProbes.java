package dev.barge.http;

import dev.barge.store.Probe;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;

/** Tries the way to a server a layer at a time, with no credentials. */
public record RouteProbes(Route route) {
  /** OCI refuses requests beyond this, and the others beyond three times as much. */
  private static final long MAX_SKEW_SECONDS = 300;

  public static List<Probe> of(Route route) {
    RouteProbes probes = new RouteProbes(route);
    return List.of(
        new Probe("dns", probes::resolve),
        new Probe(route.origin().secure() ? "tls" : "connection", probes::connect),
        new Probe("clock", probes::compareClocks));
  }

  private String resolve() throws StoreException {
    Proxy proxy = route.proxy;
    String host = proxy == null ? route.origin().host() : proxy.host();
    try {
      return (proxy == null ? "" : "the proxy ")
          + host
          + " is "
          + InetAddress.getByName(host).getHostAddress();
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private String connect() throws StoreException {
    try {
      route.connect();
    } catch (IOException e) {
      throw explain(e);
    }
    return route.origin()
        + (route.origin().secure() ? " has a trusted certificate" : " answers, with no TLS");
  }

  private String compareClocks() throws StoreException {
    long serverMillis;
    try (Response reply = route.exchange("HEAD", "/", Map.of(), null)) {
      serverMillis = HttpDates.millis(reply.header("date"));
    } catch (IOException e) {
      throw explain(e);
    }
    if (serverMillis == 0) {
      return "the server does not tell its time";
    }
    long ahead = (System.currentTimeMillis() - serverMillis) / 1000;
    String skew =
        "this machine is %s s %s the server"
            .formatted(Math.abs(ahead), ahead < 0 ? "behind" : "ahead of");
    if (Math.abs(ahead) > MAX_SKEW_SECONDS) {
      throw StoreException.denied(
          route.origin().toString(), skew + ", so signed requests may be refused. Set the clock.");
    }
    return skew;
  }

  private StoreException explain(IOException error) {
    return route.explain(route.origin().toString(), error, "Check the endpoint.");
  }
}
