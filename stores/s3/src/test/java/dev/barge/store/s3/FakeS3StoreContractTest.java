package dev.barge.store.s3;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeCloudStoreContract;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FakeS3StoreContractTest extends FakeCloudStoreContract {
  FakeS3StoreContractTest() {
    super(FakeS3.start());
  }

  @Override
  protected Site newSite() {
    return new FakeSite(fake(), "data");
  }

  @Test
  void severalProcessesShareAnUploadThoughEachAttemptGetsItsOwnEtag() throws IOException {
    fake().enable(Quirk.OPAQUE_ETAGS);
    severalProcessesWriteOneUploadAndAnyAttemptAtAPartWillDo();
  }
}
