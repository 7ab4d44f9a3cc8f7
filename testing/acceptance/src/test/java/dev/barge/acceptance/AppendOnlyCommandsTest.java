package dev.barge.acceptance;

import java.io.IOException;

class AppendOnlyCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return new Shelf(scratch).site("append");
  }

  @Override
  boolean hasOwners() {
    return false;
  }
}
