package dev.barge.acceptance;

import dev.barge.testkit.s3.FakeS3;
import java.io.IOException;
import java.util.List;

class OciCommandsTest extends CloudContract {
  OciCommandsTest() {
    super(FakeS3.start(OciSites.dialect()));
  }

  @Override
  boolean copiesOntoItself() {
    return false;
  }

  @Override
  boolean deletesByVersion() {
    return true;
  }

  @Override
  Site newSite() throws IOException {
    return OciSites.site(cloud, scratch);
  }

  @Override
  List<String> secrets() {
    return OciSites.USER.pem().lines().filter(line -> line.length() == 64).toList();
  }
}
