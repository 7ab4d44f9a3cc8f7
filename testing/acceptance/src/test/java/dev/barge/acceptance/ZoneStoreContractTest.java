package dev.barge.acceptance;

import java.io.IOException;

class ZoneStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return Zones.shared().zone(Zones.COMMON);
  }

  @Override
  int partBytes() {
    return 32 << 20;
  }

  /** The stored ones are of ciphertext. */
  @Override
  boolean storesChecksums() {
    return false;
  }
}
