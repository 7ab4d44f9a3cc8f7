package dev.barge.acceptance.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What the packaged command loads. */
class StartUpTest extends FakeS3Fixture {
  private static final Pattern STORE = Pattern.compile("dev\\.barge\\.store\\.([a-z0-9]+)\\.");

  @Test
  void aCopyLoadsNoOtherStoreAndHasNoneOfTheirLibrariesOnItsClassPath() throws IOException {
    Path log = scratch.resolve("classes");
    barge.with("BARGE_OPTS", "-XshowSettings:properties -Xlog:class+load:file=" + log);

    Run run = barge.launch("cp", write("f", "text"), "s3://data/f").exits(0);

    List<String> stores =
        STORE.matcher(Files.readString(log)).results().map(found -> found.group(1)).toList();
    assertThat(stores).containsOnly("local", "s3");
    assertThat(Files.readString(log)).doesNotContain("cli.dialect.", "DialectCommand");
    assertThat(run.err())
        .contains("barge-store-s3.jar")
        .doesNotContain("store-gcs", "store-oci", "store-azure", "store-web", "google", "guava");
  }

  @Test
  void anUnknownSchemeIsToldOfTheStoresOffTheClassPath() {
    assertThat(barge.launch("ls", "nonesuch://data").exits(2).err())
        .contains("abfs, ", "gs, ", "https, ", "oci, ");
  }
}
