package dev.barge.acceptance.support;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;

/** Gives a test one bucket in the fake of the service that it chooses. */
public abstract class CloudFixture extends SiteFixture {
  /** The least that is uploaded in parts. */
  protected static final byte[] PARTS = Site.noise((16 << 20) + 5);

  protected FakeS3 server;
  protected FakeSite site;

  protected void start(Cloud cloud) throws IOException {
    server = cloud.start();
    site = adopt(cloud.site(server, scratch));
  }

  @AfterEach
  final void stopServer() {
    if (server != null) {
      server.close();
    }
  }
}
