package dev.barge.store.hadoop;

import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.site.Federation;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class OldRouterStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return Federation.site(Release.V3_3, "single");
  }

  @Override
  protected boolean tellsPartsByIndex() {
    return false;
  }
}
