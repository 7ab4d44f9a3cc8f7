package dev.barge.testkit.memory;

import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import org.junit.jupiter.api.AutoClose;

class MemoryBucketContractTest extends StoreContract {
  @AutoClose private final MemorySite site = MemorySite.objectStore();

  @Override
  protected Site newSite() {
    return site;
  }
}
