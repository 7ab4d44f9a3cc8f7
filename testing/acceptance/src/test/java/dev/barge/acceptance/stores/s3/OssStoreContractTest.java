package dev.barge.acceptance.stores.s3;

import dev.barge.acceptance.stores.FakeCloudStoreContract;
import dev.barge.acceptance.support.OssCosSites;
import dev.barge.acceptance.support.Site;
import dev.barge.testkit.s3.FakeS3;
import dev.barge.testkit.s3.OssDialect;
import dev.barge.testkit.s3.Quirk;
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
