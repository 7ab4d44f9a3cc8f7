package dev.barge.acceptance;

import java.io.IOException;
import java.util.List;
import java.util.UUID;

class SeaweedStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return new ServerSite(Servers.seaweed(), "site-" + UUID.randomUUID());
  }

  @Override
  List<String> refusedNames() {
    return List.of("a\\b");
  }
}
