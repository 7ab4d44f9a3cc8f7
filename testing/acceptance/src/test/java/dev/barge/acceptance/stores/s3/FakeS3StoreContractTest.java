package dev.barge.acceptance.stores.s3;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.Site;
import dev.barge.testkit.s3.Quirk;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class FakeS3StoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return site(Site.Type.FAKE);
  }

  @Test
  void severalProcessesShareAnUploadThoughEachAttemptGetsItsOwnEtag() throws IOException {
    fake().enable(Quirk.OPAQUE_ETAGS);
    severalProcessesWriteOneUploadAndAnyAttemptAtAPartWillDo();
  }
}
