package dev.barge.acceptance.kerberos;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.Barge;
import dev.barge.testkit.site.SharedMitCluster;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag(SharedMitCluster.TAG)
@Tag("slow")
class MitCommandsTest extends CommandContract {
  @Override
  protected Site newSite() throws IOException {
    Files.copy(SharedMitCluster.shared().cluster().realm().currentKdc().krb5Conf(), krb5Conf());
    return SharedMitCluster.shared().site(scratch);
  }

  /** For the commands that are launched. */
  @Override
  protected Barge barge() {
    return super.barge().with("KRB5_CONFIG", krb5Conf().toString());
  }

  private Path krb5Conf() {
    return scratch.resolve("krb5.conf");
  }
}
