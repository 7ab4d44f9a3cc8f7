package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.testkit.site.EncryptionZones;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ZoneCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    return EncryptionZones.shared().zone(EncryptionZones.COMMON);
  }

  @Override
  protected int partBytes() {
    return 32 << 20;
  }
}
