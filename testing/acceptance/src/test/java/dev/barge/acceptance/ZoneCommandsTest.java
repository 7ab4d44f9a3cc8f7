package dev.barge.acceptance;

import java.io.IOException;

class ZoneCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    return Zones.shared().zone(Zones.COMMON);
  }

  @Override
  int partBytes() {
    return 32 << 20;
  }
}
