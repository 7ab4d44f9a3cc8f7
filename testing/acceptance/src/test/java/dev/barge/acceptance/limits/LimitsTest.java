package dev.barge.acceptance.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.core.format.Formats;
import dev.barge.http.PaginationGuard;
import dev.barge.http.Xml;
import dev.barge.http.objects.PartDocuments;
import dev.barge.http.objects.Request;
import dev.barge.store.StoreException;
import dev.barge.testkit.TlsFront;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Input past each limit is refused by name, and input below it is taken. */
@Tag("slow")
class LimitsTest extends FakeS3Fixture {
  private final AtomicInteger requests = new AtomicInteger();
  private HttpServer server;

  @AfterEach
  void stopServer() {
    if (server != null) {
      server.stop(0);
    }
  }

  private Run copyWith(String... options) throws IOException {
    write("in/a", "x");
    write("in/d/b", "x");
    List<String> words = new ArrayList<>(List.of(options));
    words.addAll(List.of(local("in"), local("out")));
    return cp(words.toArray(String[]::new));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--files-from", "--files-from0", "--exclude-from", "--take-listed"})
  void aLineHasALongestLength(String option) throws IOException {
    assertThat(copyWith(option, write("list", "x".repeat(65_537))).exits(2).err())
        .contains(" 1: is longer than 65536 characters");
  }

  @Test
  void aLongNameBelowThatIsRead() throws IOException {
    Run run = copyWith("--files-from", write("list", "./".repeat(32_000) + "a"));

    assertThat(run.exits(0).count("copied")).isOne();
  }

  @Test
  void aManifestThatUnpacksPastTheHeapIsRefused() throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(scratch.resolve("m.gz")))) {
      String line = "{\"path\":\"/d/#\",\"baseName\":\"#\",\"size\":1}";
      out.write(lines(150_000, i -> line.replace("#", Integer.toString(i))).getBytes(UTF_8));
    }
    write("in/a", "x");

    Run run = barge.with("BARGE_OPTS", "-Xmx32m").launch("cp", "--skip-listed=m.gz", "in", "out");

    assertThat(run.exits(2).err()).contains("m.gz: is too large for this heap");
  }

  @Test
  void soIsAnArchiveWhoseShortIndexStandsForLongPaths() throws IOException {
    String index =
        "/ dir none 0 0\n/" + "d".repeat(8000) + " dir none 0 0" + " c".repeat(50_000) + "\n";
    write("a.har/_index", index);
    write("a.har/_masterindex", "1\n0 0 0 " + index.length() + "\n");

    Run run = barge.with("BARGE_OPTS", "-Xmx64m").launch("cp", "--unpack-har", "a.har", "out");

    assertThat(run.exit()).isNotZero();
    assertThat(run.err()).contains("index is too large for this heap");
  }

  @Test
  void aHugeListInAStoreIsNotFetched() throws IOException {
    s3.putSynthetic(BUCKET, "m", 1L << 40, 1);

    assertThat(copyWith("--skip-listed=s3://data/m").exits(2).err()).contains("is too large");
  }

  @Test
  void onlyFiltersWithWildcardsAreLimitedInNumber() throws IOException {
    String plain = write("plain", lines(50_001, i -> "d/" + i) + "\nb");
    String wild = write("wild", lines(50_001, i -> i + "*"));

    assertThat(copyWith("--exclude-from", wild).exits(2).err()).contains("50000 are allowed");
    assertThat(copyWith("--exclude-from", plain).exits(0).count("copied")).isOne();
    assertThat(read("out/a")).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {"--include {,} z", "--include-regex (|) (?!)", "--include-regex (b?)? (?!)"})
  void aPatternThatBacktracksWithoutReadingIsGivenUp(String option, String piece, String end)
      throws IOException {
    Run run = copyWith(option, "a" + piece.repeat(60) + end);

    assertThat(run.exit()).isNotZero();
    assertThat(run.err()).contains("takes too long to match");
  }

  @ParameterizedTest
  @CsvSource({
    "--exclude, longer than 32768",
    "--exclude-regex, longer than 32768",
    "--bandwidth, longer than 8192",
    "--min-size, must be a size",
    "--max-age, must be a duration"
  })
  void anOptionHasALongestLength(String option, String words) throws IOException {
    assertThat(copyWith(option, "0." + "1".repeat(40_000) + "m").exits(2).err()).contains(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"AWS_CONFIG_FILE", "AWS_CA_BUNDLE"})
  void aFileOfSettingsHasALargestSize(String variable) throws IOException {
    barge
        .with("AWS_ENDPOINT_URL", "https://127.0.0.1:" + s3.port())
        .with(variable, write("big", "#".repeat((4 << 20) + 1)));

    assertThat(barge.run("ls", "s3://data/").exits(2).err()).contains("big: is over 4 MiB");
  }

  @Test
  void anExpressionThatJavaCompilesButCannotMatchIsNamed() throws IOException {
    assertThat(copyWith("--include-regex", "[\\da&&]").err())
        .contains("is not a valid regular expression");
  }

  @Test
  void aCertificateAfterAByteOrderMarkIsTrusted() throws Exception {
    try (TlsFront tls = TlsFront.start(scratch.resolve("tls"), s3.port())) {
      barge
          .with("AWS_ENDPOINT_URL", tls.endpoint().toString())
          .with("AWS_CA_BUNDLE", write("ca", "\uFEFF" + Files.readString(tls.pemFile())))
          .run("ls", "s3://data/")
          .exits(0);
    }
  }

  private Run listFrom(HttpHandler handler) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.start();
    return barge
        .with("AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.getAddress().getPort())
        .run("ls", "-R", "-Dbarge.attempts=1", "s3://data/");
  }

  private static void reply(HttpExchange exchange, int status, String text) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(text.getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aListingThatGoesRoundIsGivenUp(boolean tokensRepeat) throws IOException {
    String key =
        "<Contents><Key>k</Key><Size>1</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>";
    Run run =
        listFrom(
            exchange -> {
              int page = requests.incrementAndGet();
              reply(
                  exchange,
                  200,
                  "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>"
                      + (tokensRepeat ? page % 3 : page)
                      + "</NextContinuationToken>"
                      + (tokensRepeat ? "" : key)
                      + "</ListBucketResult>");
            });

    assertThat(run.exit()).isNotZero();
    assertThat(run.err()).contains("listing goes round in a circle");
    assertThat(requests.get()).isLessThan(20);
  }

  @Test
  void anUploadHasNoPartPastTenThousand() {
    String page =
        "<L><IsTruncated>true</IsTruncated><Part><PartNumber>%d</PartNumber><ETag/></Part></L>";
    Request.Sender<Xml> endless =
        query -> {
          try {
            return Xml.parse(page.formatted(requests.addAndGet(1000)).getBytes(UTF_8));
          } catch (IOException e) {
            throw new AssertionError(e);
          }
        };

    assertThatThrownBy(() -> PartDocuments.list("upload", true, endless, part -> null))
        .hasMessageContaining("the list of its parts cannot be read");
    assertThat(requests).hasValue(11_000);
  }

  @Test
  void emptyPagesEndSomewhere() throws StoreException {
    PaginationGuard chain = new PaginationGuard();
    for (int page = 0; page < 100_000; page++) {
      chain.add("bucket", List.of(), "token " + page);
    }

    assertThatThrownBy(() -> chain.add("bucket", List.of(), "new"))
        .hasMessageContaining("over 100000 empty pages");
  }

  @ParameterizedTest
  @CsvSource({
    "200, <a/>, 1000001, more than 1000000 elements",
    "200, text, 4200000, longer than 16777216 bytes",
    "403, text, 70000, (HTTP 403)"
  })
  void aReplyHasALargestSize(int status, String piece, int times, String words) throws IOException {
    String body = "<Error><Code>Told</Code>" + piece.repeat(times) + "</Error>";

    assertThat(listFrom(exchange -> reply(exchange, status, body)).exits(2).err()).contains(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<!-- <a> -->"})
  void aDamagedWebPageIsNoReply(String start) throws IOException {
    Run run = listFrom(exchange -> reply(exchange, 200, start + "<!DOCTYPE html [\0]><html/>"));

    assertThat(run.exits(2).err()).contains("is not the store's XML");
  }

  @Test
  void headersHaveALargestSize() throws IOException {
    Run run =
        listFrom(
            exchange -> {
              for (int i = 0; i < 20; i++) {
                exchange.getResponseHeaders().add("a", "x".repeat(60_000));
              }
              reply(exchange, 200, "");
            });

    assertThat(run.exits(2).err()).contains("headers are longer than");
  }

  @Test
  void aParquetFooterCannotExhaustTheStackOrTheHeap() throws IOException {
    List<SchemaElement> schema = new ArrayList<>();
    for (int depth = 0; depth < 50_000; depth++) {
      schema.add(
          new SchemaElement("g")
              .setNum_children(1)
              .setRepetition_type(FieldRepetitionType.REQUIRED));
    }
    ByteArrayOutputStream deep = new ByteArrayOutputStream();
    Util.writeFileMetaData(new FileMetaData(1, schema, 0, List.of()), deep);
    byte[] unknownStructs = HexFormat.of().parseHex("fc".repeat(200_000));
    byte[] hugeList = HexFormat.of().parseHex("150219fcffffffff07");

    assertThat(Formats.get().describeParquet(deep.toByteArray())).isNotNull();
    for (byte[] footer : List.of(unknownStructs, hugeList)) {
      assertThatThrownBy(() -> Formats.get().describeParquet(footer))
          .isInstanceOf(IOException.class);
    }
  }
}
