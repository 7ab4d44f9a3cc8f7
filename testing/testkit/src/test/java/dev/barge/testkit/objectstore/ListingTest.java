package dev.barge.testkit.objectstore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.S3Object;

class ListingTest extends FakeS3Fixture {
  private static final List<String> SORTED =
      List.of("a 1000", "a+b", "a-b", "a.b", "a/b", "a/c/d", "b/x", "c", "～", "😀");

  @BeforeEach
  void fill() {
    SORTED.forEach(key -> fake.put(BUCKET, key, key));
    fake.pageSize(3);
  }

  private List<String> list() {
    return s3
        .listObjectsV2Paginator(r -> r.bucket(BUCKET).encodingType(EncodingType.URL))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  @Test
  void pagesComeInUtf8Order() {
    assertThat(list()).isEqualTo(SORTED);
    assertThat(fake.requests().count(Operation.LIST_OBJECTS)).isEqualTo(4);
  }

  @Test
  void aPrefixComesOnceEvenWhenItEndsAPage() {
    var pages =
        s3.listObjectsV2Paginator(
            r -> r.bucket(BUCKET).delimiter("/").startAfter("a-b").maxKeys(1));
    assertThat(pages.commonPrefixes().stream().map(CommonPrefix::prefix))
        .containsExactly("a/", "b/");
    assertThat(pages.contents().stream().map(S3Object::key)).containsExactly("a.b", "c", "～", "😀");
  }

  @Test
  void emptyPagesAreMarkedTruncated() {
    fake.enable(Quirk.EMPTY_PAGES);
    var first = s3.listObjectsV2(r -> r.bucket(BUCKET));
    assertThat(first.contents()).isEmpty();
    assertThat(first.isTruncated()).isTrue();
    assertThat(list()).isEqualTo(SORTED);
  }

  @Test
  void aShuffledListingIsStillComplete() {
    fake.enable(Quirk.SHUFFLED_LISTINGS, Quirk.EMPTY_PAGES);
    assertThat(list()).isNotEqualTo(SORTED).containsExactlyInAnyOrderElementsOf(SORTED);
  }

  @Test
  void lateDisorderShowsOnlyOnTheLastPage() {
    fake.enable(Quirk.LATE_DISORDER);
    List<String> expected = new ArrayList<>(SORTED);
    Collections.rotate(expected, -1);
    assertThat(list()).isEqualTo(expected);
  }

  @Test
  void controlCharactersBreakAListingThatIsNotEncoded() {
    fake.put(BUCKET, "\u0003", "x");
    assertThatThrownBy(() -> s3.listObjectsV2(r -> r.bucket(BUCKET)))
        .isInstanceOf(SdkClientException.class);
  }

  @Test
  void aForeignTokenIsRefused() {
    assertRefused(
        400,
        "InvalidArgument",
        () -> s3.listObjectsV2(r -> r.bucket(BUCKET).continuationToken("a-b")));
  }
}
