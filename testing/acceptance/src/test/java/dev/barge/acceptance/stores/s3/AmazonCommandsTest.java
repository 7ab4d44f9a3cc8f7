package dev.barge.acceptance.stores.s3;

import static dev.barge.testkit.objectstore.Operation.HEAD_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.CloudContract;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AmazonCommandsTest extends CloudContract {
  AmazonCommandsTest() {
    super(FakeS3.start());
  }

  @Override
  protected Site newSite() {
    return new FakeSite(cloud, "data");
  }

  @Override
  protected boolean deletesByVersion() {
    return true;
  }

  @Override
  protected List<String> secrets() {
    return List.of(FakeS3.KEY.secret());
  }

  @Test
  void aRivalsObjectIsNeverDeletedAsADamagedCopy() throws IOException {
    cloud.enable(Quirk.IGNORES_CHECKSUMS, Quirk.IGNORES_CONTENT_MD5, Quirk.OPAQUE_ETAGS);
    cloud
        .faults()
        .on(HEAD_OBJECT)
        .where(request -> cloud.requests().count(PUT_OBJECT) > 0)
        .inject(Fault.before(request -> site.put("t/f", "a rival's")));

    Run run = cp(local().with("f").uri(""), site.uri("t"));

    assertCounts(run, 0, 0, 1);
    assertThat(run.err()).contains("may be another's");
    assertThat(site.tree("t/")).isEqualTo(Map.of("f", "a rival's"));
  }
}
