package dev.barge.acceptance.stores.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.CosDialect;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OssDialect;
import dev.barge.testkit.site.OssCosSites;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class CustomDomainTest extends SiteFixture {
  private static final String DOMAIN = "files.example.invalid";

  /** Uploads, has the server copy, and downloads. */
  private void roundTrip(FakeS3 server, Site site, String key) throws IOException {
    String domain = "-D" + key + "=http://" + DOMAIN;
    Site source = local().with("a b", "d/app.apk");
    Site back = local();
    server.requests().clear();

    assertCounts(cp(domain, source.uri(""), site.uri("t")), 2, 0, 0);
    assertThat(mv(domain, site.uri("t"), site.uri("u")).exits(0).count("bytesSent")).isZero();
    assertCounts(cp(domain, site.uri("u"), back.uri("")), 2, 0, 0);

    assertThat(back.tree("")).isEqualTo(source.tree(""));
    assertThat(server.requests().all())
        .extracting(request -> request.header("host"))
        .containsOnly(DOMAIN);
  }

  @Test
  void ossWithItsPublicEndpointForbidden() throws IOException {
    OssDialect dialect = new OssDialect();
    dialect.forbidPublicEndpoint();
    dialect.bind(DOMAIN, "data");
    try (FakeS3 server = FakeS3.start(dialect)) {
      Site site = adopt(OssCosSites.oss(server, "data"));

      for (Run run : new Run[] {ls(site.uri("")), cp(site.uri("f"), local().uri("f"))}) {
        assertThat(run.exits(2).err())
            .contains("PublicEndpointForbidden", "-internal", "customer.domain");
      }
      roundTrip(server, site, "fs.oss.bucket.data.customer.domain");
    }
  }

  @Test
  void cos() throws IOException {
    CosDialect dialect = new CosDialect();
    dialect.bind(DOMAIN, "data-" + OssCosSites.APPID);
    try (FakeS3 server = FakeS3.start(dialect)) {
      roundTrip(server, adopt(OssCosSites.cos(server, "data")), "fs.cosn.customer.domain");
    }
  }
}
