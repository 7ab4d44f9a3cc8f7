package dev.barge.acceptance;

import java.io.IOException;

class ObserverCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return Observed.by("hdfs", Observed.direct());
  }
}
