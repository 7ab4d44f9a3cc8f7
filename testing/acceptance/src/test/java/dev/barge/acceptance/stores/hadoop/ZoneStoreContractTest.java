package dev.barge.acceptance.stores.hadoop;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.EncryptionZones;
import dev.barge.acceptance.support.Site;
import java.io.IOException;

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
}
