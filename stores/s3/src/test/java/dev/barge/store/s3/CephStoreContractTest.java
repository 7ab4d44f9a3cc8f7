package dev.barge.store.s3;

import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class CephStoreContractTest extends StoreContract {
  @Override
  protected Site newSite() throws IOException {
    return new ServerSite(Servers.ceph(), "site-" + UUID.randomUUID());
  }
}
