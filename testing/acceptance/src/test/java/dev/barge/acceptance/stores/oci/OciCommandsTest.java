package dev.barge.acceptance.stores.oci;

import dev.barge.acceptance.stores.CloudContract;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.OciSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class OciCommandsTest extends CloudContract {
  OciCommandsTest() {
    super(FakeS3.start(OciSites.dialect()));
  }

  @Override
  protected boolean copiesOntoItself() {
    return false;
  }

  @Override
  protected boolean deletesByVersion() {
    return true;
  }

  @Override
  protected Site newSite() throws IOException {
    return OciSites.site(cloud, scratch);
  }

  @Override
  protected List<String> secrets() {
    return OciSites.USER.pem().lines().filter(line -> line.length() == 64).toList();
  }
}
