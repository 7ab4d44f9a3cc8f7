package dev.barge.store.s3;

import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import dev.barge.testkit.store.StoreContract;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Tag;

@Tag("slow")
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
