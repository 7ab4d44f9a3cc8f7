package dev.barge.acceptance.stores.s3;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.S3Server;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What the commands must do on a real S3 server whose habits are not Amazon's. */
abstract class OtherServerContract extends CommandContract {
  /** Keys that a tree of files has no place for, or keeps for itself. */
  static final List<String> ODD_KEYS =
      List.of("a\\b", "c//d", "e/./f", "g/../h", ".uploads/i", "j.versions/k");

  abstract S3Server server() throws IOException;

  @Override
  protected Site newSite() throws IOException {
    return new ServerSite(server(), "site-" + UUID.randomUUID());
  }

  @Override
  protected boolean copiesOntoItself() {
    return false;
  }

  @Test
  void aPrivateDirectoryComesBackPrivate() throws IOException {
    LocalSite source = local();
    source.with("closed/f");
    Files.setPosixFilePermissions(
        source.path("closed"), PosixFilePermissions.fromString("rwx------"));
    LocalSite back = local();

    cp(source.uri(""), site.uri("t")).exits(0);
    cp(site.uri("t"), back.uri("")).exits(0);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(back.path("closed"))))
        .isEqualTo("rwx------");
  }

  /** SeaweedFS lists a/ before a-b/, and here that shows only on the second page. */
  @Test
  void noKeyIsLostToTheServersOrder() throws IOException {
    Site source = local().with("a/", serialNames("", 1001)).with("a b", "a-b/f", "a.b", "a0/f");
    site.with("t/a-b/stale", "t/a/stale");
    assertDeleted(mirror(source.uri(""), site.uri("t")).exits(0), 2);

    Run again = mirror(source.uri(""), site.uri("t"));
    assertThat(List.of(again.exits(0).count("copied"), again.count("deleted"))).containsOnly(0L);
    assertThat(verify(site.uri("t"), source.uri("")).exits(0).count("matched")).isEqualTo(1005);

    Site back = local();
    cp("--exclude=/a/", site.uri("t"), back.uri("")).exits(0);
    assertThat(back.leaves("")).containsExactly("a b", "a-b/f", "a.b", "a0/f");
  }
}
