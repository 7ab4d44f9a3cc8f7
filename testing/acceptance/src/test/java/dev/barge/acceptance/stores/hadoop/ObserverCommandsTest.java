package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.site.ObserverCluster;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ObserverCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return ObserverCluster.by("hdfs", ObserverCluster.direct());
  }
}
