package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.site.Federation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OldRouterCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return Federation.site(Release.V3_3, "random");
  }

  /** Of a directory in several subclusters, a router sets the time in only one. */
  @Override
  @Test
  protected void preservedAttributesComeBackAndSoDoChangesToThem() throws IOException {
    site = Federation.site(Release.V3_3, "single");
    super.preservedAttributesComeBackAndSoDoChangesToThem();
  }
}
