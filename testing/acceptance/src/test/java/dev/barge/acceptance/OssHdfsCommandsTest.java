package dev.barge.acceptance;

import java.io.IOException;

class OssHdfsCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return new Shelf(scratch).ossHdfs();
  }

  @Override
  boolean hasOwners() {
    return false;
  }
}
