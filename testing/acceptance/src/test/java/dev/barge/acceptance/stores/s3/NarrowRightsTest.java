package dev.barge.acceptance.stores.s3;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.objectstore.Quirk;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Bucket policies that allow no more than a copy needs. */
class NarrowRightsTest extends FakeS3Fixture {
  @Test
  void listingMayBeAllowedOnlyBelowTheTarget() throws IOException {
    s3.faults().on(HEAD_OBJECT).key("team").inject(Fault.accessDenied());
    s3.faults()
        .on(Operation.LIST_OBJECTS)
        .where(request -> !request.query().get("prefix").startsWith("team/"))
        .inject(Fault.accessDenied());
    write("in/f", "text");

    cp(local("in"), "s3://data/team").exits(0);

    assertThat(s3.text(BUCKET, "team/f")).isEqualTo("text");
  }

  @Test
  void serverCopiesIntoATargetThatCannotBeRead() {
    s3.putSynthetic(BUCKET, "source", LARGE, 1);
    s3.faults().on(HEAD_OBJECT, GET_OBJECT).key("target").inject(Fault.accessDenied());

    Run run = cp("s3://data/source", "s3://data/target").exits(0);

    assertThat(run.count("bytesSent")).isZero();
    assertThat(s3.crc32c(BUCKET, "target")).isEqualTo(s3.crc32c(BUCKET, "source"));
  }

  @Test
  void aCopyThatCannotBeReadBackFailsButIsNotDeleted() throws IOException {
    s3.enable(Quirk.IGNORES_CHECKSUMS, Quirk.OPAQUE_ETAGS);
    s3.faults().on(HEAD_OBJECT, GET_OBJECT).inject(Fault.accessDenied());

    Run run = cp(write("f", "text"), "s3://data/f").exits(1);

    assertThat(run.err()).contains("access denied", "not verified");
    assertThat(s3.text(BUCKET, "f")).isEqualTo("text");
  }
}
