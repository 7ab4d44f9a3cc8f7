package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.site.ObserverCluster;
import dev.barge.testkit.store.Site;
import java.io.IOException;

class ObserverCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return ObserverCluster.by("hdfs", ObserverCluster.direct());
  }
}
