package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.site.ThirdPartyFileSystem;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class OssHdfsCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return new ThirdPartyFileSystem(scratch).ossHdfs();
  }

  @Override
  protected boolean hasOwners() {
    return false;
  }
}
