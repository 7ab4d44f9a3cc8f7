package dev.barge.acceptance;

import dev.barge.testkit.SeaweedServer;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class SeaweedStoreContractTest extends StoreContract {
  @AutoClose private static SeaweedServer server;

  @BeforeAll
  static void start() throws IOException {
    server = SeaweedServer.start(Servers.directory("seaweed"));
  }

  @Override
  Site newSite() {
    return new ServerSite(server, "site-" + UUID.randomUUID());
  }

  @Override
  List<String> refusedNames() {
    return List.of("a\\b");
  }
}
