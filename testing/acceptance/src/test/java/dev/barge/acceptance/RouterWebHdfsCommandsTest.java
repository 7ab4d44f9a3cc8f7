package dev.barge.acceptance;

import dev.barge.testkit.HdfsRouter.Release;
import java.io.IOException;

class RouterWebHdfsCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return Federation.by("webhdfs", Release.V3_4, Federation.site(Release.V3_4, "single"));
  }
}
