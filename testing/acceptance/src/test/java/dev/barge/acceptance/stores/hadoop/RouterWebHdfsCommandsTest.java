package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.site.Federation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class RouterWebHdfsCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return Federation.by("webhdfs", Release.V3_4, Federation.site(Release.V3_4, "single"));
  }
}
