package dev.barge.store.hadoop;

import dev.barge.testkit.site.ObserverCluster;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ObserverStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return ObserverCluster.by("hdfs", ObserverCluster.direct());
  }

  @Override
  protected boolean tellsPartsByIndex() {
    return false;
  }
}
