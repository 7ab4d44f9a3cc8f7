package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MountTableCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return AliasSite.mounted(hdfs(), AliasSite.VIEW_DFS);
  }
}
