package dev.barge.acceptance.stores.s3;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.ServerSite;
import dev.barge.acceptance.support.Servers;
import dev.barge.acceptance.support.Site;
import java.io.IOException;
import java.util.List;
import java.util.UUID;

class SeaweedStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return new ServerSite(Servers.seaweed(), "site-" + UUID.randomUUID());
  }

  @Override
  protected List<String> refusedNames() {
    return List.of("a\\b");
  }
}
