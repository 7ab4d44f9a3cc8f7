package dev.barge.acceptance;

import java.io.IOException;

class ViewCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return AliasSite.view(hdfs());
  }
}
