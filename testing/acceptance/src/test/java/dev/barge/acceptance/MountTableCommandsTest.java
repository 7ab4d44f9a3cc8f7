package dev.barge.acceptance;

import java.io.IOException;

class MountTableCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return AliasSite.mounted(hdfs(), AliasSite.VIEW_DFS);
  }
}
