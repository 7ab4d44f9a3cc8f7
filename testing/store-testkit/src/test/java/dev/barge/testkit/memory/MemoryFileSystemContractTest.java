package dev.barge.testkit.memory;

import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import org.junit.jupiter.api.AutoClose;

class MemoryFileSystemContractTest extends StoreContract {
  @AutoClose private final MemorySite site = MemorySite.fileSystem();

  @Override
  protected Site newSite() {
    return site;
  }

  @Override
  protected boolean sharesUploads() {
    return true;
  }
}
