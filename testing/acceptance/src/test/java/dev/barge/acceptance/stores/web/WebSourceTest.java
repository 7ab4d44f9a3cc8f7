package dev.barge.acceptance.stores.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Noise;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.NginxServer;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies from a real web server. */
@Tag("slow")
class WebSourceTest extends FakeS3Fixture {
  private static final byte[] BYTES = Site.noise(41 << 20);
  @TempDir static Path home;
  private static NginxServer web;

  @BeforeAll
  static void startServer() throws Exception {
    web =
        new NginxServer(
            home,
            """
            location /whole/ { alias files/; max_ranges 0; }
            location /unsized/ { alias files/; ssi on; ssi_types *; }
            location /moved/ { rewrite ^/moved/(.*) /$1 redirect; }
            location /loop { return 302 /loop; }
            location /down { return 302 http://127.0.0.1:1/; }
            location /signed/ { if ($arg_sig != "hunter2hunter2") { return 403; } alias files/; }
            location /chosen { try_files /$arg_id =404; }
            """);
    publish("large", BYTES);
    publish("empty", new byte[0]);
    for (String name : List.of("a", "b", "d/a b", "text")) {
      publish(name, name.getBytes(StandardCharsets.UTF_8));
    }
  }

  private static void publish(String name, byte[] bytes) throws IOException {
    Path file = web.files().resolve(name);
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(Files.write(file, bytes), FileTime.from(1, TimeUnit.DAYS));
  }

  @AfterAll
  static void stopServer() {
    if (web != null) {
      web.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"large,8", "moved/large,16", "whole/large,3", "unsized/large,1"})
  void aLargeFileArrivesAndIsNotSentTwice(String path, int requests) {
    barge.with("SSL_CERT_FILE", web.certificate().pemFile().toString());
    Run run = cp(web.secureUrl(path), "s3://data/").exits(0);

    assertSameBytes(s3.bytes(BUCKET, "large"), BYTES);
    assertThat(run.count("sourceRequests")).isEqualTo(requests);
    assertThat(cp(web.secureUrl(path), "s3://data/").exits(0).count("skipped")).isOne();
    barge.run("verify", "--read", web.secureUrl(path), "s3://data/").exits(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "whole/", "unsized/"})
  void aSmallOrEmptyFileArrives(String way) throws IOException {
    barge.with("SSL_CERT_FILE", web.certificate().pemFile().toString());
    assertThat(cp(web.secureUrl(way + "text"), local("out") + "/").exits(0).count("sourceRequests"))
        .isOne();
    assertThat(cp(web.url(way + "text"), local("twice")).exits(0).count("sourceRequests"))
        .isEqualTo(2);
    Run trusting = cp("-Dfs.barge.read.twice=false", web.url(way + "text"), local("once"));
    assertThat(trusting.exits(0).count("sourceRequests")).isOne();
    cp(web.url(way + "empty"), local("out") + "/").exits(0);

    assertThat(scratch.resolve("out/text")).hasContent("text");
    assertThat(read("out/empty")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'', 60000", "'', 17000000", "whole/, 17000000", "unsized/, 200000"})
  void aFlippedBitIsCaughtWithoutTls(String way, int size) throws IOException {
    byte[] bytes = Arrays.copyOf(BYTES, size);
    publish("flipped", bytes);
    try (FaultProxy proxy = FaultProxy.start(URI.create(web.url("")).getPort())) {
      // In a large file, past what a first look at it takes in.
      proxy.flipDownloadBit(size < 1 << 20 ? 50_001 : size * 9L / 20, 1);

      cp(proxy.endpoint().resolve("/" + way + "flipped").toString(), local("out")).exits(0);

      assertThat(proxy.faultsInjected()).isOne();
    }
    assertSameBytes(read("out"), bytes);
  }

  @Test
  void downloadsOfUnknownLengthThatArriveTogetherStayApart() throws IOException {
    List<String> names = List.of("n1", "n2", "n3", "n4");
    for (String name : names) {
      publish(name, Noise.noise(3 << 20, name.hashCode()));
    }

    cp("--files-from", write("names", String.join("\n", names)), web.url("unsized/"), local("out"))
        .exits(0);

    for (String name : names) {
      assertSameBytes(read("out/" + name), Noise.noise(3 << 20, name.hashCode()));
    }
  }

  @ParameterizedTest
  @CsvSource({"large,true", "whole/large,false", "unsized/large,false"})
  void workersFetchOnlyWhatAnyOfThemCanGetInRanges(String path, boolean byWorkers) {
    List<String> words = new ArrayList<>(LoopbackEngine.options("threads", 2));
    words.addAll(List.of(web.url(path), "s3://data/"));

    Run run = cp(words.toArray(String[]::new)).exits(0);

    assertSameBytes(s3.bytes(BUCKET, "large"), BYTES);
    assertThat(run.json().has("application")).isEqualTo(byWorkers);
  }

  @Test
  void aSameSizeEditArrivesEvenWithinTheSecond() throws IOException {
    for (String text : List.of("AAAA", "BBBB", "CCCC")) {
      Files.writeString(web.files().resolve("edited"), text);
      cp(web.url("edited"), local("out")).exits(0);
      assertThat(scratch.resolve("out")).hasContent(text);
    }
  }

  @Test
  void listsOfUrlsAndOfNamesWorkAsPeopleSaveThem() throws IOException {
    String urls =
        write("urls", "\uFEFF" + web.url("a") + " \r\n\r\n" + web.url("moved/b?x=1#top") + "\r\n");
    String names = write("names", "a\r\nd/a b\r\nabsent\r\n");

    cp("--sources-from", urls, "s3://data/flat").exits(0);
    Run partly = cp("--files-from", names, web.url(""), "s3://data/tree").exits(1);

    assertThat(s3.keys(BUCKET)).containsExactly("flat/a", "flat/b", "tree/a", "tree/d/a b");
    assertThat(partly.err()).contains("absent");
  }

  @Test
  void theQueryChoosesTheFileAndIsNeverShown() throws IOException {
    for (String id : List.of("a", "b")) {
      cp(web.url("chosen?id=" + id), local("out")).exits(0);
      assertThat(scratch.resolve("out")).hasContent(id);
    }
    cp(web.url("chosen?id=a"), web.url("chosen?id=b"), local("both")).exits(2);
    cp(web.url("a?st=CA"), web.url("a?st=NY"), local("both")).exits(2);

    Run signed = cp("-v", web.url("signed/a?sig=hunter2hunter2"), local("signed")).exits(0);
    Run refused = cp("-v", web.url("signed/a?sig=wrong&other=private"), local("signed")).exits(2);

    assertThat(signed.err()).doesNotContain("hunter2");
    assertThat(refused.err()).contains("access denied").doesNotContain("private");
  }

  @Test
  void tlsNeedsTrustAndIsNeverGivenUp() throws IOException {
    assertThat(cp(web.secureUrl("a"), local("out")).exits(2).err())
        .contains("not trusted", "SSL_CERT_FILE");

    barge.with("SSL_CERT_FILE", web.certificate().pemFile().toString());
    cp(web.secureUrl("large"), local("out")).exits(0);

    assertSameBytes(read("out"), BYTES);
    assertThat(cp(web.secureUrl("down"), local("out")).exits(2).err()).contains("plain HTTP");
  }

  @Test
  void whatCannotBeDoneIsRefusedByName() throws IOException {
    assertThat(cp(web.url("absent"), local("out")).exits(2).err()).contains("no such file");
    assertThat(cp(web.url("d/"), local("out")).exits(2).err()).contains("cannot be listed");
    assertThat(cp(web.url("d"), local("out")).exits(2).err()).contains("is a directory");
    assertThat(cp(web.url("loop"), local("out")).exits(2).err()).contains("more than 10");
    assertThat(cp(write("f", "x"), web.url("d/")).exits(2).err()).contains("can only be read");
    assertThat(barge.run("mv", web.url("a"), local("out")).exits(2).err())
        .contains("can only be read");
    assertThat(scratch.resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "large"})
  void aBucketRecordsTheServersTime(String name) {
    cp(web.url(name), "s3://data/").exits(0);

    assertThat(s3.headers(BUCKET, name)).containsEntry("x-amz-meta-bargemtime", "86400000");
  }
}
