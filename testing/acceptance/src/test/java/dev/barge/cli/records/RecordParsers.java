package dev.barge.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.fuzz.Parser;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** Job records, and S3DistCp's manifests. */
public final class RecordParsers {
  private static final String JOB =
      """
      {"format":1,"command":"cp","description":"d","ledger":null,"startMillis":1,"state":"running",
      "sourceListed":true,"found":1,"bytesFound":1,"bytesDone":1,"outcomes":{"copied":1},
      "bytesCopied":1,"bytesSent":1,"bytesResumed":0,"sourceRequests":1,"targetRequests":1,
      "onlyInTarget":0,"targetFullyListed":true,"verifiedBy":{"read-back":1},
      "samples":[[0,0,0,0],[9,1,1,1]],"sizes":[[1,1,1]]}
      """;
  private static final String LISTED =
      """
      {"path":"s3://b/d/a","baseName":"a","srcDir":"s3://b/d","size":1}
      {"path":"s3://b/d/e/f","baseName":"/e/f","srcDir":"s3://b/d","size":2}
      """;

  private RecordParsers() {}

  public static List<Parser> all() {
    return List.of(
        Parser.ofText("job record", RecordParsers::job, JOB),
        new Parser("S3DistCp manifest", RecordParsers::listed, List.of(LISTED.getBytes(UTF_8))));
  }

  private static void job(String text) throws IOException {
    if (RecordFormat.read("id", text) instanceof JobRecord job) {
      assertThat(RecordFormat.read("id", RecordFormat.write(job))).isEqualTo(job);
    }
  }

  private static void listed(byte[] bytes) throws IOException {
    S3DistCpManifest manifest = S3DistCpManifest.read("manifest", new ByteArrayInputStream(bytes));
    assertThat(manifest.sizes().values()).allMatch(size -> size >= 0);
    manifest.namesIn(Location.parse("s3://b/d/", new Secrets()));
  }
}
