package dev.barge.acceptance.stores.azure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.AzureProxy;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.AzureSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives a test a container in Azurite, which Barge reaches through a proxy. */
abstract class AzureFixture extends SiteFixture {
  /** The least that is uploaded in blocks: three of them. */
  static final byte[] BLOCKS = Site.noise((16 << 20) + 5);

  /** As the test sees it, past the proxy. */
  AzureSite azure;

  AzureProxy proxy;

  @BeforeEach
  final void startProxy() {
    azure = AzureSite.create();
    proxy = new AzureProxy();
    adopt(azure.via(proxy.endpoint()));
  }

  @AfterEach
  final void stopProxy() {
    if (proxy != null) {
      proxy.close();
    }
  }

  /** A local directory with one file, "large". */
  Site holding(byte[] large) throws IOException {
    Site source = local();
    source.put("large", large);
    return source;
  }

  static byte[] edited(byte[] bytes) {
    byte[] other = bytes.clone();
    other[0] ^= 1;
    other[other.length - 1] ^= 1;
    return other;
  }

  void assertHolds(Site site, String name, byte[] expected) throws IOException {
    assertThat(Site.describe(site.bytes(name))).isEqualTo(Site.describe(expected));
  }
}
