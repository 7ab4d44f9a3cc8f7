package dev.barge.acceptance.stores;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Cloud;
import dev.barge.acceptance.support.CloudFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a refusal tells the user. */
@Tag("slow")
class DenialsTest extends CloudFixture {
  private static final String REASON = "because no policy allows kms:Decrypt";

  @ParameterizedTest
  @CsvSource({
    "S3, s3:PutObject, s3:GetObject, s3:ListBucket",
    "OSS, oss:PutObject, oss:GetObject, oss:ListObjects",
    "COS, cos:PutObject, cos:GetObject, cos:GetBucket",
    "GCS, storage.objects.create, storage.objects.get, storage.objects.list",
    "OCI, OBJECT_CREATE, OBJECT_READ, OBJECT_INSPECT"
  })
  void aDenialHasTheReasonTheRequestIdAndTheRight(Cloud cloud, String put, String get, String list)
      throws IOException {
    start(cloud);
    site.with("d/f");
    Fault denial =
        cloud == Cloud.OCI
            ? Fault.error(404, "BucketNotFound", request -> REASON)
            : Fault.error(403, "AccessDenied", request -> REASON);

    server.faults().on(PUT_OBJECT, GET_OBJECT).inject(denial);
    assertTells(cp(local().with("g").uri(""), site.uri("d")), put);
    assertTells(cp(site.uri("d"), local().uri("")), get);
    server.faults().on(LIST_OBJECTS).inject(denial);
    assertTells(cp(site.uri("d"), local().uri("")), list);
  }

  private static void assertTells(Run run, String right) {
    assertThat(run.err()).contains(REASON, right).containsPattern("Request id: [0-9a-f]{16}");
  }

  @ParameterizedTest
  @EnumSource
  void aReasonThatQuotesTheRequestShowsNoProofOfIdentity(Cloud cloud) throws IOException {
    start(cloud);
    server
        .faults()
        .on(PUT_OBJECT)
        .inject(
            Fault.error(
                403,
                "AccessDenied",
                request -> "Not " + request.header("authorization") + " again"));

    Run run = cp("-v", local().with("f").uri(""), site.uri("d")).exits(1);

    assertThat(run.err())
        .contains("Not *** again")
        .doesNotContain(server.requests().of(PUT_OBJECT).get(0).header("authorization"));
  }
}
