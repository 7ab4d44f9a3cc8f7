package dev.barge.acceptance;

import java.io.IOException;

class WebHdfsCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return AliasSite.web(hdfs());
  }
}
