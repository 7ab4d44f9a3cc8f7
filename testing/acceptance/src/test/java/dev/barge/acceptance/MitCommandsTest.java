package dev.barge.acceptance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag(Mit.TAG)
class MitCommandsTest extends CommandContract {
  @Override
  Site newSite() throws IOException {
    Files.copy(Mit.shared().cluster().realm().currentKdc().krb5Conf(), krb5Conf());
    return Mit.shared().site(scratch);
  }

  /** For the commands that are launched. */
  @Override
  Barge barge() {
    return super.barge().with("KRB5_CONFIG", krb5Conf().toString());
  }

  private Path krb5Conf() {
    return scratch.resolve("krb5.conf");
  }
}
