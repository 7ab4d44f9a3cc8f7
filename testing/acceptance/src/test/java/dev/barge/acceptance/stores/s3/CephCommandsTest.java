package dev.barge.acceptance.stores.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.S3Server;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class CephCommandsTest extends OtherServerContract {
  @Override
  S3Server server() throws IOException {
    return Servers.ceph();
  }

  @Test
  void keysThatNoTreeCanHoldAreKept() throws IOException {
    Site source = bucket().with("", ODD_KEYS);

    assertCounts(cp(source.uri(""), site.uri("")), ODD_KEYS.size(), 0, 0);

    assertThat(site.tree("")).isEqualTo(source.tree(""));
  }
}
