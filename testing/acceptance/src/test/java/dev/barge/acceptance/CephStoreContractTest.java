package dev.barge.acceptance;

import java.io.IOException;
import java.util.UUID;

class CephStoreContractTest extends StoreContract {
  @Override
  Site newSite() throws IOException {
    return new ServerSite(Servers.ceph(), "site-" + UUID.randomUUID());
  }
}
