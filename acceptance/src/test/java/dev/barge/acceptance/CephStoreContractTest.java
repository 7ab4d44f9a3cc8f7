package dev.barge.acceptance;

import dev.barge.testkit.CephServer;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class CephStoreContractTest extends StoreContract {
  @AutoClose private static CephServer server;

  @BeforeAll
  static void start() throws IOException {
    server = CephServer.start(Servers.directory("ceph"));
  }

  @Override
  Site newSite() {
    return new ServerSite(server, "site-" + UUID.randomUUID());
  }
}
