package dev.barge.acceptance.stores.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Noise;
import dev.barge.acceptance.support.Run;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Session;
import dev.barge.core.names.Scope;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Web servers that do what a real one cannot be made to do on demand. */
class UnrulyWebServerTest extends FakeS3Fixture {
  private static final byte[] BYTES = Site.noise(LARGE);
  private final List<HttpServer> servers = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.setExecutor(threads);
    server.start();
    servers.add(server);
    return "127.0.0.1:" + server.getAddress().getPort() + "/f";
  }

  private static void send(HttpExchange exchange, byte[] bytes) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(200, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  @AfterEach
  void stopServers() {
    servers.forEach(server -> server.stop(0));
    threads.shutdownNow();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamThatMustStartOverIsNeverBlended(boolean changes) throws IOException {
    AtomicReference<byte[]> content = new AtomicReference<>(BYTES);
    String url = "http://" + serve(exchange -> send(exchange, content.get()));
    s3.faults().on(Operation.UPLOAD_PART).after(1).times(1).inject(Fault.internalError());
    s3.faults()
        .on(Operation.UPLOAD_PART)
        .after(1)
        .inject(Fault.before(request -> content.set(changes ? Noise.noise(LARGE, 2) : BYTES)));

    Run run = cp(url, "s3://data/");

    if (changes) {
      assertThat(run.exits(1).count("changed")).isOne();
      assertThat(s3.keys(BUCKET)).isEmpty();
    } else {
      run.exits(0);
      assertSameBytes(s3.bytes(BUCKET, "f"), BYTES);
    }
  }

  @Test
  void aWeakEtagThatChangesShowsAnEdit() throws IOException {
    AtomicReference<String> text = new AtomicReference<>();
    String url =
        "http://"
            + serve(
                exchange -> {
                  exchange.getResponseHeaders().add("ETag", "W/\"" + text.get() + "\"");
                  exchange
                      .getResponseHeaders()
                      .add("Last-Modified", "Thu, 01 Jan 2015 00:00:00 GMT");
                  send(exchange, text.get().getBytes(StandardCharsets.UTF_8));
                });

    for (String edit : List.of("AAAA", "BBBB")) {
      text.set(edit);
      cp(url, "s3://data/").exits(0);
      assertThat(s3.text(BUCKET, "f")).isEqualTo(edit);
    }
  }

  @Test
  void eachPassOfASessionFetchesAnew() throws Exception {
    AtomicReference<byte[]> content = new AtomicReference<>();
    String url =
        "http://"
            + serve(
                exchange -> {
                  try (exchange) {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().write(content.get());
                  }
                });
    Job job =
        Job.copy(List.of(url), local("out"))
            .stateDirectory(Path.of(local("state")))
            .environment(Map.of())
            .build();

    try (Session session = new Session(job, new Listener() {})) {
      for (int version = 1; version <= 2; version++) {
        content.set(Noise.noise(100, version));
        assertThat(session.newPass(Scope.ALL).run().succeeded()).isTrue();
        assertSameBytes(read("out"), content.get());
      }
    }
  }

  @Test
  void aBodyOfUnknownLengthThatIsCutShortIsNotKept() throws IOException {
    String url =
        "http://"
            + serve(
                exchange -> {
                  exchange.sendResponseHeaders(200, 0);
                  exchange.getResponseBody().write(BYTES, 0, 100_000);
                  exchange.getResponseBody().flush();
                  throw new IOException("hang up");
                });

    cp("-Dbarge.attempts=1", url, "s3://data/").exits(2);

    assertThat(s3.keys(BUCKET)).isEmpty();
  }

  @Test
  void aDigestThatDisagreesKeepsTheFileOut() throws IOException {
    String url =
        "http://"
            + serve(
                exchange -> {
                  exchange
                      .getResponseHeaders()
                      .add("Repr-Digest", "sha-256=:" + "A".repeat(43) + "=:");
                  send(exchange, new byte[] {1});
                });

    assertThat(cp("-Dbarge.attempts=2", url, "s3://data/").exits(1).err())
        .contains("checksum mismatch");

    assertThat(s3.keys(BUCKET)).isEmpty();
  }

  @Test
  void filesMayComeFromMoreHostsThanConnectionsAreKeptTo() throws IOException {
    List<String> hosts = new ArrayList<>();
    StringBuilder names = new StringBuilder();
    for (int i = 0; i < 70; i++) {
      byte[] content = {(byte) i};
      hosts.add(serve(exchange -> send(exchange, content)));
      names.append(i).append('\n');
    }
    String front =
        serve(
            exchange -> {
              String name = exchange.getRequestURI().getPath().substring("/f/".length());
              exchange
                  .getResponseHeaders()
                  .add("Location", "http://" + hosts.get(Integer.parseInt(name)));
              exchange.sendResponseHeaders(307, -1);
              exchange.close();
            });

    cp("--files-from", write("names", names.toString()), "http://" + front + "/", "s3://data/")
        .exits(0);

    assertThat(s3.keys(BUCKET))
        .hasSize(70)
        .allMatch(key -> s3.bytes(BUCKET, key)[0] == Integer.parseInt(key));
  }

  @Test
  void aPasswordDoesNotFollowARedirectToAnotherServer() throws IOException {
    List<String> logins = new CopyOnWriteArrayList<>();
    String second =
        serve(
            exchange -> {
              logins.add("second " + exchange.getRequestHeaders().getFirst("Authorization"));
              send(exchange, new byte[] {1});
            });
    String first =
        serve(
            exchange -> {
              logins.add("first " + exchange.getRequestHeaders().getFirst("Authorization"));
              exchange.getResponseHeaders().add("Location", "http://" + second);
              exchange.sendResponseHeaders(307, -1);
              exchange.close();
            });

    Run run =
        cp("-v", "-Dfs.barge.read.twice=false", "http://me:sesame@" + first, "s3://data/").exits(0);

    assertThat(logins).containsExactly("first Basic bWU6c2VzYW1l", "second null");
    assertThat(run.err()).doesNotContain("sesame");
  }
}
