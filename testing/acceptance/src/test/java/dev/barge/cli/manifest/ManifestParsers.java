package dev.barge.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.fuzz.Parser;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** S3DistCp's manifests. */
public final class ManifestParsers {

  private static final String LISTED =
      """
      {"path":"s3://b/d/a","baseName":"a","srcDir":"s3://b/d","size":1}
      {"path":"s3://b/d/e/f","baseName":"/e/f","srcDir":"s3://b/d","size":2}
      """;

  private ManifestParsers() {}

  public static List<Parser> all() {
    return List.of(
        new Parser("S3DistCp manifest", ManifestParsers::listed, List.of(LISTED.getBytes(UTF_8))));
  }

  private static void listed(byte[] bytes) throws IOException {
    S3DistCpManifest manifest = S3DistCpManifest.read("manifest", new ByteArrayInputStream(bytes));
    assertThat(manifest.sizes().values()).allMatch(size -> size >= 0);
    manifest.namesIn(Location.parse("s3://b/d/", new Secrets()));
  }
}
