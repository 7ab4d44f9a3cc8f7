package dev.barge.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.CephServer;
import dev.barge.testkit.S3Server;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CephCommandsTest extends OtherServerContract {
  @AutoClose private static CephServer server;

  @BeforeAll
  static void start() throws IOException {
    server = CephServer.start(Servers.directory("ceph"));
  }

  @Override
  S3Server server() {
    return server;
  }

  @Test
  void keysThatNoTreeCanHoldAreKept() throws IOException {
    Site source = bucket().with("", ODD_KEYS);

    assertCounts(cp(source.uri(""), site.uri("")), ODD_KEYS.size(), 0, 0);

    assertThat(site.tree("")).isEqualTo(source.tree(""));
  }
}
