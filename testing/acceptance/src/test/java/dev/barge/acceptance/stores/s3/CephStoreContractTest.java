package dev.barge.acceptance.stores.s3;

import dev.barge.acceptance.stores.StoreContract;
import dev.barge.acceptance.support.ServerSite;
import dev.barge.acceptance.support.Servers;
import dev.barge.acceptance.support.Site;
import java.io.IOException;
import java.util.UUID;

class CephStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return new ServerSite(Servers.ceph(), "site-" + UUID.randomUUID());
  }
}
