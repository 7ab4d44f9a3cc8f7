package dev.barge.store.hadoop;

import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class OssHdfsStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return new ThirdPartyFileSystem(scratch).ossHdfs();
  }

  @Override
  protected boolean hasFileIds() {
    return false;
  }
}
