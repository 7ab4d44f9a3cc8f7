package dev.barge.store.hadoop;

import dev.barge.testkit.site.SharedMitCluster;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag(SharedMitCluster.TAG)
@Tag("slow")
class MitStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return SharedMitCluster.shared().site(scratch);
  }

  @Override
  protected boolean tellsPartsByIndex() {
    return false;
  }
}
