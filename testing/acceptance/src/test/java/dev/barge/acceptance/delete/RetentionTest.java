package dev.barge.acceptance.delete;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectLockEnabled;
import software.amazon.awssdk.services.s3.model.ObjectLockRetentionMode;
import software.amazon.awssdk.services.s3.model.ObjectVersion;

/** A bucket of MinIO's that keeps each new object for a year. */
@Tag("slow")
class RetentionTest extends SiteFixture {
  @Test
  void probesAndLocksLeaveNoVersionAndFilesKeepTheDefault() throws IOException {
    ServerSite target = (ServerSite) site(Site.Type.MINIO);
    S3Client s3 = Servers.minio().client();
    s3.deleteBucket(request -> request.bucket(target.bucket));
    s3.createBucket(request -> request.bucket(target.bucket).objectLockEnabledForBucket(true));
    s3.putObjectLockConfiguration(
        request ->
            request
                .bucket(target.bucket)
                .objectLockConfiguration(
                    lock ->
                        lock.objectLockEnabled(ObjectLockEnabled.ENABLED)
                            .rule(
                                rule ->
                                    rule.defaultRetention(
                                        usual ->
                                            usual
                                                .mode(ObjectLockRetentionMode.COMPLIANCE)
                                                .years(1)))));
    Site source = local().with("a/kept", "b/moved");

    assertCounts(mirror(source.uri("a"), target.uri("t")), 1, 0, 0);
    assertDeleted(mv(source.uri("b"), target.uri("t")).exits(0), 1);

    var all = s3.listObjectVersions(request -> request.bucket(target.bucket));
    assertThat(all.versions()).extracting(ObjectVersion::key).containsExactly("t/kept", "t/moved");
    assertThat(all.deleteMarkers()).isEmpty();
    var kept = s3.headObject(request -> request.bucket(target.bucket).key("t/kept"));
    assertThat(kept.objectLockRetainUntilDate())
        .isAfter(kept.lastModified().plus(Duration.ofDays(360)));
  }
}
