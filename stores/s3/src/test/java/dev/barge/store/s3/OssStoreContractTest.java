package dev.barge.store.s3;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeCloudStoreContract;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class OssStoreContractTest extends FakeCloudStoreContract {
  OssStoreContractTest() {
    super(FakeS3.start(new OssDialect()));
  }

  @Override
  protected Site newSite() {
    return OssCosSites.oss(fake(), "data");
  }

  @Test
  void severalProcessesShareAnUploadThoughEachAttemptGetsItsOwnEtag() throws IOException {
    fake().enable(Quirk.OPAQUE_ETAGS);
    severalProcessesWriteOneUploadAndAnyAttemptAtAPartWillDo();
  }
}
