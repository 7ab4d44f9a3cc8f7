package dev.barge.store.hadoop;

import dev.barge.testkit.site.EncryptionZones;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class ZoneStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return EncryptionZones.shared().zone(EncryptionZones.COMMON);
  }

  @Override
  protected int partBytes() {
    return 32 << 20;
  }

  /** The stored ones are of ciphertext. */
  @Override
  protected boolean storesChecksums() {
    return false;
  }

  @Override
  protected boolean tellsPartsByIndex() {
    return false;
  }
}
