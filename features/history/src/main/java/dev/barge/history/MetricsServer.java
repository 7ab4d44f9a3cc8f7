package dev.barge.history;

import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves a job's counts to Prometheus. */
public final class MetricsServer implements AutoCloseable {
  private static final String OPTION = "--metrics";
  private static final Pattern ADDRESS =
      Pattern.compile("(?:(\\[[^\\]]+]|[^:/\\s\\[\\]]+):)?(\\d{1,5})");
  private static final int MAX_PORT = 65_535;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final String host;
  private final HTTPServer server;

  /** Listens on {@code [HOST:]PORT}, or refuses. */
  public MetricsServer(String address) throws StoreException {
    Matcher parts = ADDRESS.matcher(address);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
      throw StoreException.mustBe(OPTION, "PORT or HOST:PORT, such as 9464 or [::1]:9464", address);
    }
    host = Objects.requireNonNullElse(parts.group(1), "127.0.0.1");
    try {
      server =
          HTTPServer.builder()
              .inetAddress(InetAddress.getAllByName(host)[0])
              .port(Integer.parseInt(parts.group(2)))
              .registry(registry)
              .buildAndStart();
    } catch (IOException e) {
      throw StoreException.invalid(
          OPTION,
          "cannot listen on %s:%s (%s). Give a free port of this machine, or 0 to have one picked."
              .formatted(host, parts.group(2), StoreException.summary(e)),
          e);
    }
  }

  /** Returns the URL at which they are served. */
  public String follow(Supplier<Summary> counts) {
    registry.register((MultiCollector) () -> Metrics.of(counts.get()));
    return "http://" + host + ":" + server.getPort() + "/metrics";
  }

  @Override
  public void close() {
    server.close();
  }
}
