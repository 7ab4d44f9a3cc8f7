package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.HdfsRouter.Release;
import dev.barge.testkit.site.Federation;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RouterCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return Federation.site(Release.V3_4, "hash_all");
  }

  /** Of a directory in several subclusters, a router sets the time in only one. */
  @Override
  @Test
  protected void preservedAttributesComeBackAndSoDoChangesToThem() throws IOException {
    site = Federation.site(Release.V3_4, "single");
    super.preservedAttributesComeBackAndSoDoChangesToThem();
  }
}
