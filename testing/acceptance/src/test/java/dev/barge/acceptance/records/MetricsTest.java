package dev.barge.acceptance.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --metrics}. */
class MetricsTest extends RecordsFixture {
  @Test
  void aRunningJobIsScrapedOnThePortThatItPrints() throws Exception {
    Barge.Started copy = hungCopy("--metrics", "0");
    try {
      String url =
          Files.readAllLines(copy.err()).stream()
              .filter(line -> line.startsWith("Metrics: http://127.0.0.1:"))
              .findFirst()
              .orElseThrow()
              .substring("Metrics: ".length());
      try (InputStream page = URI.create(url).toURL().openStream()) {
        assertThat(new String(page.readAllBytes(), UTF_8))
            .contains(
                "# TYPE barge_sent_bytes_total counter",
                "barge_outcomes_total{action=\"failed\"} 0.0",
                "barge_found_files 1.0",
                "barge_found_bytes 5.0")
            .doesNotContain("s3://");
      }
    } finally {
      copy.process().destroyForcibly().waitFor();
    }
  }

  @Test
  void aBusyPortIsRefusedAndAJobFreesItsOwn() throws IOException {
    String file = write("f", "bytes");
    String port;
    try (ServerSocket busy =
        new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      port = Integer.toString(busy.getLocalPort());
      assertThat(cp("--metrics", port, file, "s3://data/f").exits(2).err())
          .contains("cannot listen on 127.0.0.1:" + port);
      assertThat(s3.keys(BUCKET)).isEmpty();
    }

    cp("--metrics", port, file, "s3://data/f").exits(0);
    cp("--metrics", "127.0.0.1:" + port, file, "s3://data/f").exits(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "port", "65536", ":9464", "127.0.0.1:", "http://127.0.0.1:9464"})
  void aMalformedAddressIsRefused(String address) throws IOException {
    assertThat(cp("--metrics", address, write("f", "bytes"), "s3://data/f").exits(2).err())
        .contains("PORT or HOST:PORT");
  }
}
