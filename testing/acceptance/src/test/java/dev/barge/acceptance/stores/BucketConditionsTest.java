package dev.barge.acceptance.stores;

import static dev.barge.store.Precondition.ABSENT;
import static dev.barge.store.Precondition.asListed;
import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_BUCKET_VERSIONING;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.acceptance.support.OpenBucket;
import dev.barge.acceptance.support.OpenBucket.Cloud;
import dev.barge.store.Attributes;
import dev.barge.store.BulkDelete;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Upload;
import dev.barge.testkit.objectstore.Action;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes, copies and deletes in each kind of bucket, while something else uses the same names. */
@Tag("slow")
class BucketConditionsTest {
  @TempDir Path scratch;
  private OpenBucket bucket;
  private Store store;

  private void open(Cloud cloud, Quirk... quirks) throws IOException {
    bucket = new OpenBucket(cloud, scratch, quirks);
    store = bucket.store;
  }

  @AfterEach
  void close() {
    if (bucket != null) {
      bucket.close();
    }
  }

  private static void assertFails(Kind kind, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(StoreException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }

  private static void assertUnmet(ThrowingCallable call) {
    assertFails(Kind.PRECONDITION_FAILED, call);
  }

  private void assertHolds(String text) throws IOException {
    assertThat(bucket.site.bytes("f")).asString().isEqualTo(text);
  }

  private void rivalComesJustBefore(Operation operation) {
    bucket
        .fake
        .faults()
        .on(operation)
        .times(1)
        .inject(Fault.before(request -> bucket.site.put("f", "rival")));
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "MINIO", "OSS", "COS", "GCS"})
  void aServerSideCopyReplacesOnlyWhatWasListed(Cloud cloud) throws IOException {
    open(cloud);
    Entry source = bucket.put("source", "ours");
    Entry stale = bucket.put("f", "old");
    Entry now = bucket.put("f", "theirs");
    for (Precondition wrong : List.of(ABSENT, asListed(stale))) {
      assertUnmet(() -> store.as(ServerSideCopy.class).copy(store, source, "f", null, wrong));
      assertUnmet(
          () ->
              store.as(ServerSideCopy.class).copy(store, source, "f", Attributes.of(null), wrong));
    }
    assertHolds("theirs");

    assertThat(store.as(ServerSideCopy.class).copy(store, source, "f", null, asListed(now)))
        .isNotNull();
    assertHolds("ours");

    Entry deleted = store.stat("f");
    store.delete("f");
    assertUnmet(
        () -> store.as(ServerSideCopy.class).copy(store, source, "f", null, asListed(deleted)));
    assertThat(store.as(ServerSideCopy.class).copy(store, source, "f", Attributes.of(null), ABSENT))
        .isNotNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "MINIO", "OSS", "COS", "GCS"})
  void aChangedSourceIsNotBlamedOnTheTarget(Cloud cloud) throws IOException {
    open(cloud);
    Entry source = bucket.put("source", "ours");
    Entry target = bucket.put("f", "old");
    bucket.put("source", "edited");

    assertFails(
        Kind.CHANGED,
        () -> store.as(ServerSideCopy.class).copy(store, source, "f", null, asListed(target)));
    assertFails(
        Kind.CHANGED, () -> store.as(ServerSideCopy.class).copy(store, source, "g", null, ABSENT));
    assertHolds("old");
  }

  @ParameterizedTest
  @CsvSource({
    "AMAZON,PUT_OBJECT",
    "AMAZON,COMPLETE_MULTIPART_UPLOAD",
    "AMAZON,COPY_OBJECT",
    "OSS,PUT_OBJECT",
    "OSS,COMPLETE_MULTIPART_UPLOAD",
    "OSS,COPY_OBJECT",
    "COS,PUT_OBJECT",
    "COS,COMPLETE_MULTIPART_UPLOAD",
    "COS,COPY_OBJECT",
    "GCS,PUT_OBJECT",
    "GCS,COPY_OBJECT",
    "OCI,PUT_OBJECT",
    "OCI,COMPLETE_MULTIPART_UPLOAD"
  })
  void theServerItselfKeepsARivalThatComesLast(Cloud cloud, Operation operation)
      throws IOException {
    open(cloud);
    Entry source = bucket.put("source", "ours");
    rivalComesJustBefore(operation);

    assertUnmet(
        () -> {
          switch (operation) {
            case PUT_OBJECT -> bucket.write("f", ABSENT);
            case COPY_OBJECT ->
                store.as(ServerSideCopy.class).copy(store, source, "f", null, ABSENT);
            default -> bucket.stage("f", ABSENT).publish();
          }
        });
    assertHolds("rival");
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "GCS", "OCI"})
  void aConditionCostsNoRequest(Cloud cloud) throws IOException {
    open(cloud);
    Entry old = bucket.put("f", "old");
    bucket.takeOperations();

    bucket.write("f", asListed(old));
    bucket.write("g", ABSENT);

    assertThat(bucket.takeOperations()).containsExactly(PUT_OBJECT, PUT_OBJECT);
  }

  @Test
  void aConditionCostsNoRequestInAzure() throws IOException {
    open(Cloud.AZURE);
    Entry old = bucket.put("f", "old");
    bucket.proxy.takeOperations();

    bucket.write("f", asListed(old));
    bucket.write("g", ABSENT);

    assertThat(bucket.proxy.takeOperations()).containsExactly("PUT", "PUT");
  }

  @Test
  void ofManyWritersToOneNameInMinioOneWins() throws IOException {
    open(Cloud.MINIO);
    long winners =
        IntStream.range(0, 16)
            .parallel()
            .filter(
                writer -> {
                  try {
                    bucket.write("f", ABSENT);
                    return true;
                  } catch (StoreException e) {
                    assertThat(e.kind()).isEqualTo(Kind.PRECONDITION_FAILED);
                    return false;
                  }
                })
            .count();

    assertThat(winners).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"OSS", "COS"})
  void aBucketIsAskedOnceWhetherItKeepsVersions(Cloud cloud) throws IOException {
    open(cloud);
    bucket.takeOperations();

    bucket.write("f", ABSENT);
    bucket.write("g", ABSENT);

    assertThat(bucket.takeOperations())
        .containsExactly(GET_BUCKET_VERSIONING, PUT_OBJECT, PUT_OBJECT);
  }

  @ParameterizedTest
  @CsvSource({"OSS,false", "OSS,true", "COS,false", "COS,true"})
  void aBucketThatKeepsVersionsGetsALastLook(Cloud cloud, boolean secretly) throws IOException {
    open(cloud, Quirk.VERSIONING);
    if (secretly) {
      bucket.fake.accounts().deny(FakeS3.KEY, Action.GET_BUCKET_VERSIONING);
    }
    bucket.put("f", "theirs");

    assertUnmet(() -> bucket.write("f", ABSENT));
    assertHolds("theirs");
    bucket.write("g", ABSENT);
  }

  @ParameterizedTest
  @EnumSource(names = {"IGNORES_CONDITIONS", "REJECTS_CONDITIONS"})
  void aServerWithNoConditionsGetsALastLook(Quirk quirk) throws IOException {
    open(Cloud.AMAZON, quirk);
    for (int i = 0; i < 20; i++) {
      bucket.write("new" + i, ABSENT);
    }
    Entry source = store.stat("new0");
    Entry stale = bucket.put("f", "old");
    bucket.put("f", "theirs");

    for (Precondition wrong : List.of(ABSENT, asListed(stale))) {
      assertUnmet(() -> bucket.write("f", wrong));
      assertUnmet(() -> bucket.stage("f", wrong).publish());
      assertUnmet(() -> store.as(ServerSideCopy.class).copy(store, source, "f", null, wrong));
    }
    assertHolds("theirs");

    bucket.stage("f", asListed(store.stat("f"))).publish();
    assertThat(
            store
                .as(ServerSideCopy.class)
                .copy(store, source, "f", null, asListed(store.stat("f"))))
        .isNotNull();
    bucket.takeOperations();
    bucket.write("g", ABSENT);
    assertThat(bucket.takeOperations()).containsExactly(HEAD_OBJECT, PUT_OBJECT);
  }

  @Test
  void anUnknownServerIsSparedTheLookOnceItHasShownThatItChecks() throws IOException {
    open(Cloud.AMAZON, Quirk.UNNAMED);
    bucket.takeOperations();
    for (int i = 0; i < 50; i++) {
      bucket.write("new" + i, ABSENT);
    }

    assertThat(bucket.fake.requests().count(HEAD_OBJECT)).isEqualTo(16);
    assertThat(bucket.fake.requests().count(PUT_OBJECT)).isEqualTo(51);
    assertUnmet(() -> bucket.write("new0", ABSENT));
  }

  @Test
  void aServerThatMisreadsEtagsStillReplacesAndDeletes() throws IOException {
    open(Cloud.AMAZON, Quirk.UNNAMED);
    bucket
        .fake
        .faults()
        .on(PUT_OBJECT, DELETE_OBJECT)
        .where(request -> !request.header("if-match").isEmpty())
        .inject(Fault.error(412, "PreconditionFailed"));

    bucket.write("f", asListed(bucket.put("f", "old")));
    assertHolds("ours");
    store.as(ConditionalDelete.class).deleteVersion(store.stat("f"));
    assertThat(bucket.site.names()).isEmpty();
  }

  @Test
  void keysThatMayListAndNotReadStillReplaceAndDeleteOnlyWhatWasListed() throws IOException {
    open(Cloud.AMAZON);
    Entry stale = bucket.put("f", "old");
    Entry now = bucket.put("f", "theirs");
    bucket.fake.accounts().deny(FakeS3.KEY, Action.GET_OBJECT);

    assertUnmet(() -> bucket.write("f", asListed(stale)));
    assertFails(Kind.CHANGED, () -> store.as(ConditionalDelete.class).deleteVersion(stale));
    bucket.write("f", asListed(now));
    assertHolds("ours");
    assertUnmet(() -> bucket.write("f", asListed(now)));
    store.as(ConditionalDelete.class).deleteVersion(store.stat("f"));

    rivalComesJustBefore(PUT_OBJECT);
    assertUnmet(() -> bucket.write("f", ABSENT));
  }

  @Test
  void aConflictHasAPutRepeatedAndAnUploadBegunAgain() throws IOException {
    open(Cloud.AMAZON);
    bucket
        .fake
        .faults()
        .on(PUT_OBJECT, COMPLETE_MULTIPART_UPLOAD)
        .inject(Fault.error(409, "ConditionalRequestConflict"));
    OpenBucket.Staged staged = bucket.stage("f", ABSENT);

    assertFails(Kind.UNAVAILABLE, () -> bucket.write("f", ABSENT));
    assertFails(Kind.CORRUPT, staged::publish);
    bucket.put("f", "theirs");
    assertUnmet(staged::publish);
  }

  @Test
  void aConditionMayFailUnderStatus200() throws IOException {
    open(Cloud.AMAZON);
    bucket
        .fake
        .faults()
        .on(COMPLETE_MULTIPART_UPLOAD)
        .inject(Fault.errorAfter200("PreconditionFailed"));

    assertUnmet(() -> bucket.stage("f", ABSENT).publish());
  }

  @ParameterizedTest
  @EnumSource
  void publishingIsSafeToRepeat(Cloud cloud) throws IOException {
    open(cloud);
    for (Precondition precondition : List.of(ABSENT, asListed(bucket.put("g", "old")))) {
      String key = precondition.file() == null ? "f" : "g";
      OpenBucket.Staged staged = bucket.stage(key, precondition);
      staged.publish();

      assertThat(staged.publish().version()).isEqualTo(store.stat(key).version());
    }
  }

  @Test
  void aRivalOfTheSameSizeIsNotTakenForTheUpload() throws IOException {
    open(Cloud.AMAZON, Quirk.IGNORES_CHECKSUMS);
    OpenBucket.Staged staged = bucket.stage("f", ABSENT);
    bucket.site.put("f", new byte[OpenBucket.LARGE.length]);

    assertUnmet(staged::publish);
  }

  @ParameterizedTest
  @EnumSource
  void anUploadThatIsTakenUpHasTheNewPrecondition(Cloud cloud) throws IOException {
    open(cloud);
    OpenBucket.Staged staged = bucket.stage("f", Precondition.NONE);
    bucket.put("f", "theirs");
    Upload resumed =
        store.resume(
            OpenBucket.file("f", OpenBucket.LARGE.length, ABSENT),
            staged.upload().token(),
            Map.of());

    assertUnmet(new OpenBucket.Staged(resumed, staged.parts())::publish);
    assertHolds("theirs");
  }

  @Test
  void aRenameInAzureReplacesOnlyWhatWasListed() throws IOException {
    bucket =
        new OpenBucket(
            Cloud.AZURE_HIERARCHY, scratch, Map.of("fs.azure.replace.by.rename", "true"));
    Entry stale = bucket.put("f", "old");
    Entry now = bucket.put("f", "theirs");
    bucket.hierarchy.writtenByAbfs.add("f");
    for (Precondition wrong : List.of(ABSENT, asListed(stale))) {
      OpenBucket.Staged staged = bucket.stage("f", wrong);
      assertUnmet(staged::publish);
      staged.upload().abort();
    }
    assertThat(bucket.site.tree("")).isEqualTo(Map.of("f", "theirs"));

    OpenBucket.Staged staged = bucket.stage("f", asListed(now));
    assertThat(staged.upload().token()).contains(".barge-");
    assertThat(staged.publish()).isEqualTo(staged.publish());
    assertThat(bucket.site.bytes("f")).hasSameSizeAs(OpenBucket.LARGE);
  }

  @ParameterizedTest
  @EnumSource(names = {"AMAZON", "GCS", "OCI", "AZURE"})
  void aDeleteSparesANewerVersion(Cloud cloud) throws IOException {
    open(cloud);
    Entry stale = bucket.put("f", "old");
    Entry other = bucket.put("g", "old");
    bucket.put("f", "theirs");

    assertFails(Kind.CHANGED, () -> store.as(ConditionalDelete.class).deleteVersion(stale));
    assertThat(store.as(BulkDelete.class).deleteTogether(List.of(stale, other)))
        .containsExactly("g");
    store.as(ConditionalDelete.class).deleteVersion(other);
    assertThat(bucket.site.tree("")).isEqualTo(Map.of("f", "theirs"));
  }

  @Test
  void aServerThatRefusesConditionalDeletesIsAskedOnce() throws IOException {
    open(Cloud.AMAZON, Quirk.REJECTS_CONDITIONS);
    List<Entry> files = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      files.add(bucket.put("f" + i, "old"));
    }
    bucket.takeOperations();

    store.as(BulkDelete.class).deleteTogether(files.subList(0, 2));
    store.as(BulkDelete.class).deleteTogether(files.subList(2, 4));
    store.as(ConditionalDelete.class).deleteVersion(files.get(4));
    store.as(ConditionalDelete.class).deleteVersion(files.get(5));

    assertThat(bucket.site.names()).isEmpty();
    assertThat(bucket.fake.requests().count(DELETE_OBJECTS)).isEqualTo(3);
    assertThat(bucket.fake.requests().count(DELETE_OBJECT)).isEqualTo(3);
  }
}
