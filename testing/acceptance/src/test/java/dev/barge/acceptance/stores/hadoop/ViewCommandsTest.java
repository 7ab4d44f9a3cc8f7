package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.AliasSite;
import dev.barge.acceptance.support.Site;
import java.io.IOException;

class ViewCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return AliasSite.view(hdfs());
  }
}
