package dev.barge.acceptance;

import dev.barge.testkit.HdfsRouter.Release;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RouterCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return Federation.site(Release.V3_4, "hash_all");
  }

  /** Of a directory in several subclusters, a router sets the time in only one. */
  @Override
  @Test
  void preservedAttributesComeBackAndSoDoChangesToThem() throws IOException {
    site = Federation.site(Release.V3_4, "single");
    super.preservedAttributesComeBackAndSoDoChangesToThem();
  }
}
