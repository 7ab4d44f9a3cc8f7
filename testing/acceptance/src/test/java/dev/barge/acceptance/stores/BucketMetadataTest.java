package dev.barge.acceptance.stores;

import static dev.barge.store.Precondition.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.acceptance.support.OpenBucket;
import dev.barge.acceptance.support.OpenBucket.Cloud;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.Tagging;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kind of bucket gives back the headers, metadata and tags that it was given. */
@Tag("slow")
class BucketMetadataTest {
  private static final Map<String, String> TAGS = Map.of("team", "a b+c=d/e", "empty", "");
  private static final Map<String, String> METADATA =
      Map.of("rev", "Mixed Case", "town", "K\u00f6ln \u4e2d", "plain", "=?UTF-8?B?aGk=?=");
  private static final Map<String, String> USUAL =
      Map.of(
          "content-type",
          "text/csv; charset=UTF-8",
          "content-encoding",
          "gzip",
          "content-language",
          "fr",
          "content-disposition",
          "attachment; filename=\"a b.csv\"",
          "cache-control",
          "no-cache",
          "expires",
          "Wed, 12 Mar 2031 23:59:59 GMT");

  /** Those that some server drops, or reports for objects that have none. */
  private static final Map<String, String> AWKWARD =
      Map.of(
          "content-type",
          "binary/octet-stream",
          "content-encoding",
          "identity",
          "cache-control",
          "private, max-age=0",
          "expires",
          "0",
          "x-amz-website-redirect-location",
          "/elsewhere");

  @TempDir Path scratch;
  private OpenBucket bucket;
  private Store store;

  private void open(Cloud cloud, Quirk... quirks) throws IOException {
    bucket =
        new OpenBucket(
            cloud,
            scratch,
            Map.of("fs.azure.metadata.escape", "" + (cloud == Cloud.AZURE)),
            quirks);
    store = bucket.store;
  }

  @AfterEach
  void close() {
    if (bucket != null) {
      bucket.close();
    }
  }

  private static Attributes attributes(Map<String, String> headers, Map<String, String> metadata) {
    return new Attributes(null, headers, metadata);
  }

  private static Attributes tagged(Map<String, String> tags) {
    return Attributes.of(null).tagged(tags);
  }

  private Attributes read(String key) throws IOException {
    return store.details(store.stat(key)).attributes();
  }

  private void assertHas(String key, Attributes given) throws IOException {
    assertThat(read(key).contentHeaders()).as(key).isEqualTo(given.contentHeaders());
    assertThat(read(key).userMetadata()).as(key).isEqualTo(given.userMetadata());
  }

  private void assertTags(String key, Map<String, String> tags) throws IOException {
    Entry file = store.stat(key);
    assertThat(store.details(file).tagged()).as(key).isEqualTo(!tags.isEmpty());
    try (Download download = store.read(file, new ByteRange(0, 2))) {
      assertThat(download.details().tagged()).as(key).isEqualTo(!tags.isEmpty());
    }
    assertThat(store.as(Tagging.class).tags(file)).as(key).isEqualTo(tags);
  }

  @ParameterizedTest
  @EnumSource
  void headersAndMetadataComeBackEqual(Cloud cloud) throws IOException {
    open(cloud);
    for (Map<String, String> all : List.of(USUAL, AWKWARD)) {
      Map<String, String> headers = new HashMap<>(all);
      if (cloud
          == Cloud
              .AZURE_HIERARCHY) { // It is opened with no leave to escape, and then fails the file
        // by name.
        headers.remove("expires");
      }
      Attributes given = attributes(headers, METADATA);
      bucket.write("whole", given, NONE);
      assertHas("whole", given);
      bucket.stage("parts", given, NONE).publish();
      assertHas("parts", given);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "MINIO", "OSS", "COS", "GCS"})
  void aCopyWithGivenAttributesHasExactlyThose(Cloud cloud) throws IOException {
    open(cloud);
    bucket.write("source", attributes(USUAL, Map.of("old", "1")), NONE);
    for (Map<String, String> headers : List.of(USUAL, AWKWARD)) {
      Attributes given = attributes(headers, METADATA);
      assertThat(
              store.as(ServerSideCopy.class).copy(store, store.stat("source"), "copy", given, NONE))
          .isNotNull();
      assertHas("copy", given);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "=?utf-8?q?K=C3=B6ln_+1%?=|K\u00f6ln +1%",
        "=?UTF-8?B?S8M=?= =?UTF-8?B?tmxu?=|K\u00f6ln",
        "K\u00c3\u00b6ln|K\u00f6ln",
        "=?UTF-8?B?w7Y=?= more|=?UTF-8?B?w7Y=?= more",
        "=?UTF-8?Q?=C3=B6=0D=0Ax?=|=?UTF-8?Q?=C3=B6=0D=0Ax?=",
        "=?UTF-8?Q?=F6?=|=?UTF-8?Q?=F6?=",
        "=?UTF-8?Q?=Z?=|=?UTF-8?Q?=Z?="
      })
  void aValueIsReadAsUtf8OrAsEncodedWords(String bytesAsLatin1, String text) throws IOException {
    open(Cloud.AMAZON, Quirk.UNNAMED);
    bucket.fake.put("data", "f", new byte[1], Map.of("x-amz-meta-town", bytesAsLatin1));

    assertThat(read("f").userMetadata()).isEqualTo(Map.of("town", text));
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "MINIO", "OSS", "COS", "AZURE"})
  void tagsComeBackEqual(Cloud cloud) throws IOException {
    open(cloud);
    bucket.write("whole", tagged(TAGS), NONE);
    bucket.stage("parts", tagged(TAGS), NONE).publish();
    assertTags("whole", TAGS);
    assertTags("parts", TAGS);

    bucket.write("whole", NONE);
    assertTags("whole", Map.of());
    assertThat(store.as(Tagging.class).keepsTags()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "MINIO", "OSS", "COS"})
  void aCopyHasItsSourcesTagsUnlessGivenOthers(Cloud cloud) throws IOException {
    open(cloud);
    bucket.write("source", tagged(TAGS), NONE);
    Entry source = store.stat("source");
    Map<String, String> others = Map.of("other", "1");

    store.as(ServerSideCopy.class).copy(store, source, "same", null, NONE);
    store.as(ServerSideCopy.class).copy(store, source, "other", tagged(others), NONE);
    store.as(ServerSideCopy.class).copy(store, source, "none", Attributes.of(null), NONE);
    store
        .as(ServerSideCopy.class)
        .copy(store, source, "source", tagged(others), Precondition.asListed(source));

    assertTags("same", TAGS);
    assertTags("other", others);
    assertTags("none", Map.of());
    assertTags("source", others);
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "GCS", "OCI", "AZURE_HIERARCHY"})
  void aServerWithNoTagsLeavesThemOutAndSaysSo(Cloud cloud) throws IOException {
    open(cloud);
    if (cloud == Cloud.AMAZON) {
      bucket
          .fake
          .faults()
          .onAnything()
          .where(request -> !request.header("x-amz-tagging").isEmpty())
          .inject(Fault.error(501, "NotImplemented"));
    }

    bucket.write("f", tagged(TAGS), Precondition.ABSENT);

    assertThat(store.as(Tagging.class).keepsTags()).isFalse();
    assertThat(store.details(store.stat("f")).tagged()).isFalse();
  }

  @Test
  void tagsAreNotDroppedForWantOfARight() throws IOException {
    open(Cloud.AMAZON);
    bucket.fake.accounts().deny(FakeS3.KEY, Action.PUT_OBJECT_TAGGING);

    assertThatThrownBy(() -> bucket.write("f", tagged(TAGS), NONE))
        .hasMessageContaining("the right to set them");
    assertThat(bucket.site.names()).isEmpty();
  }
}
