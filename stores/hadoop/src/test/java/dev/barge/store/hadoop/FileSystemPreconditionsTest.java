package dev.barge.store.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Renaming;
import dev.barge.store.Secrets;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Upload;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.site.WebGateway;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store contract cannot reach: other kinds of rename, narrow races, and the cost. */
class FileSystemPreconditionsTest {
  private static final Payload OURS = Payload.of("ours".getBytes(UTF_8));

  @TempDir Path scratch;

  private MeteredStore metered;
  private Store store;
  private String path;

  @AfterEach
  void close() {
    if (metered != null) {
      metered.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void aFreeNameCostsNoFurtherCall(String scheme) throws IOException {
    open(AliasSite.by(scheme, HdfsSite.create()));
    callsToWrite(Precondition.NONE);
    long plain = callsToWrite(Precondition.NONE);

    // WebHDFS takes another to tell whether the file is open.
    assertThat(callsToWrite(Precondition.asListed(store.stat(path))))
        .isEqualTo(plain + (scheme.equals("webhdfs") ? 2 : 1));
    store.delete(path);
    assertThat(callsToWrite(Precondition.ABSENT)).isEqualTo(plain);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void aFileThatWasReopenedSinceItWasListedIsNotReplaced(String scheme) throws IOException {
    HdfsSite hdfs = HdfsSite.create();
    open(AliasSite.by(scheme, hdfs)).put("f", "theirs");
    Precondition listed = Precondition.asListed(store.stat(path));

    try (FSDataOutputStream log =
        Servers.hdfs().fileSystem().append(new org.apache.hadoop.fs.Path(hdfs.absolute("f")))) {
      log.write('!');
      assertFails(Kind.PRECONDITION_FAILED, () -> write(listed));
    }

    assertThat(hdfs.tree("")).isEqualTo(Map.of("f", "theirs!"));
  }

  @Test
  void aGatewayThatIgnoresRenameOptionsKeepsThemToo() throws IOException {
    HdfsSite hdfs = HdfsSite.create();
    try (WebGateway gateway = new WebGateway()) {
      gateway.query = query -> query.replaceFirst("&renameoptions=\\w+", "");
      assertKept(
          new AliasSite(hdfs, "webhdfs://" + gateway.authority() + hdfs.absolute(""), Map.of()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "throwing-rename", "overwriting-rename", "copying-rename"})
  void anyConnectorKeepsThem(String features) throws IOException {
    assertKept(new ThirdPartyFileSystem(scratch).site(features));
  }

  private void assertKept(Site site) throws IOException {
    open(site).with("f", "g");
    Entry old = store.stat(path);
    site.put("f", "theirs");

    assertFails(Kind.PRECONDITION_FAILED, () -> write(Precondition.ABSENT));
    assertFails(Kind.PRECONDITION_FAILED, () -> write(Precondition.asListed(old)));
    assertFails(
        Kind.PRECONDITION_FAILED,
        () -> store.as(Renaming.class).rename(path.replaceFirst("f$", "g"), path));
    assertThat(site.tree("")).isEqualTo(Map.of("f", "theirs", "g", "g"));

    write(Precondition.asListed(store.stat(path)));
    assertThat(site.tree("")).isEqualTo(Map.of("f", "ours", "g", "g"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "throwing-rename"})
  void aRivalThatComesAfterTheLastLookKeepsTheName(String features) throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site site = open(shelf.site(features));
    shelf.inject("rival", 1);

    assertFails(Kind.PRECONDITION_FAILED, () -> write(Precondition.ABSENT));

    assertThat(site.tree("")).isEqualTo(Map.of("f", "theirs"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "throwing-rename"})
  void aRivalThatComesWhileTheOldFileIsAsideCostsNeitherFile(String features) throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site site = open(shelf.site(features));
    site.put("f", "old");
    shelf.inject("rival", 1);

    assertThatThrownBy(() -> write(Precondition.asListed(store.stat(path))))
        .hasMessageContainingAll("took its name", "kept as shelf://one/.barge-old-");

    assertThat(site.tree("")).hasSize(2).containsEntry("f", "theirs").containsValue("old");
  }

  @Test
  void aPieceThatABrokenRenameLeftDoesNotBarTheNextTry() throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site site = open(shelf.site(""));
    shelf.inject("break-publish", 1);

    assertFails(Kind.UNAVAILABLE, () -> write(Precondition.ABSENT));
    write(Precondition.ABSENT);

    assertThat(site.tree("")).isEqualTo(Map.of("f", "ours"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"concat", "append"})
  void anUploadIsRefusedOverARivalButNotOverItselfAfterALostReply(String way) throws IOException {
    ThirdPartyFileSystem shelf = new ThirdPartyFileSystem(scratch);
    Site site = open(shelf.site(way));
    Upload upload = store.begin(newFile(Precondition.ABSENT));
    List<Part> parts = List.of(upload.write(0, OURS));
    ThrowingCallable publish = () -> upload.publish(parts, parts.get(0).crc32c());

    site.put("f", "theirs");
    assertFails(Kind.PRECONDITION_FAILED, publish);
    store.delete(path);
    shelf.inject("lose-publish-reply", 1);
    assertFails(Kind.UNAVAILABLE, publish);

    assertThat(upload.publish(parts, parts.get(0).crc32c()).version())
        .isEqualTo(store.stat(path).version());
    assertThat(site.tree("")).isEqualTo(Map.of("f", "ours"));
  }

  private Site open(Site site) throws IOException {
    metered = new MeteredStore(site.uri(""), site.settings());
    store = metered.store;
    path = store.resolve(Location.parse(site.uri("f"), new Secrets()).path());
    return site;
  }

  private NewFile newFile(Precondition precondition) {
    return new NewFile(path, 4, Attributes.of(null), "0".repeat(16), false, precondition);
  }

  private void write(Precondition precondition) throws StoreException {
    store.write(newFile(precondition), OURS);
  }

  private long callsToWrite(Precondition precondition) throws StoreException {
    long before = metered.requests.get();
    write(precondition);
    return metered.requests.get() - before;
  }

  private static void assertFails(Kind kind, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            StoreException.class, failure -> assertThat(failure.kind()).isEqualTo(kind));
  }
}
