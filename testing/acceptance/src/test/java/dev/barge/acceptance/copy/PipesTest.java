package dev.barge.acceptance.copy;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A dash as the source or the target. */
@Tag("slow")
class PipesTest extends SiteFixture {
  /** In the script, {@code barge} is the command with these operands, and the sites' settings. */
  private Run shell(Barge barge, String script, String... arguments) {
    List<String> words = new ArrayList<>(List.of(command("cp", arguments)));
    words.remove("--json");
    String function = "words=(\"$@\"); barge() { \"$0\" \"${words[@]}\"; }; ";
    String launcher = Barge.HOME.resolve("bin/barge").toString();
    return barge
        .start(List.of("bash", "-o", "pipefail", "-c", function + script, launcher), words)
        .await();
  }

  private Run shell(String script, String... arguments) {
    return shell(barge(), script, arguments);
  }

  @Test
  void aStreamNeedsOnlyTheRightToPut() throws IOException {
    Site site = adopt(((ServerSite) site(Site.Type.MINIO)).allowedOnly("s3:PutObject"));
    shell("printf first | barge", "-", site.uri("f")).exits(0);

    assertThat(shell("printf second | barge", "-", site.uri("f")).exits(1).err())
        .contains("is taken", "--overwrite");
    shell("printf second | barge", "--no-clobber", "-", site.uri("f")).exits(0);
    assertThat(site.tree("")).containsEntry("f", "first");

    shell("printf second | barge", "--overwrite", "-", site.uri("f")).exits(0);
    assertThat(site.tree("")).containsEntry("f", "second");
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL, 0",
    "LOCAL, 35000001",
    "HDFS, 5",
    "HDFS, 35000001",
    "MINIO, 0",
    "MINIO, 1048576",
    "MINIO, 33554432"
  })
  void aStreamGoesUpVerifiedAndComesBack(Site.Type type, int length) throws IOException {
    Site site = site(type);
    byte[] bytes = noise(length, 1);
    Files.write(scratch.resolve("in"), bytes);

    Run up = shell("cat in | barge", "-", site.uri("d/f")).exits(0);
    shell("barge | cat >out", site.uri("d/f"), "-").exits(0);

    assertThat(up.err()).contains("Copied 1 file", "Verified: 1 by");
    assertThat(site.leaves("")).containsExactly("d/f");
    assertThat(site.bytes("d/f")).isEqualTo(bytes);
    assertThat(Files.readAllBytes(scratch.resolve("out"))).isEqualTo(bytes);
    assertThat(scratch.resolve("-")).doesNotExist();
  }

  @Test
  void aStreamNeedNotFitTheHeap() throws IOException {
    Site site = site(Site.Type.MINIO);
    Barge small = barge().with("BARGE_OPTS", "-Xmx96m");

    shell(small, "head -c 300000000 /dev/zero | barge", "-", site.uri("f")).exits(0);
    Run down = shell(small, "barge | wc -c", site.uri("f"), "-").exits(0);

    assertThat(down.out().strip()).isEqualTo("300000000");
  }

  @Test
  void aProducerMayPauseForLongerThanAStallIsAllowed() throws IOException {
    FakeSite site = bucket();

    shell("(echo a; sleep 4; echo b) | barge", "-Dbarge.stall.seconds=1", "-", site.uri("f.txt"))
        .exits(0);

    assertThat(site.tree("")).containsExactly(Map.entry("f.txt", "a\nb\n"));
    assertThat(fake().headers(site.bucket, "f.txt")).containsEntry("content-type", "text/plain");
    assertThat(fake().requests().count(Operation.CREATE_MULTIPART_UPLOAD)).isZero();
  }

  @Test
  void aPartThatFailsOnceIsSentAgainAndOneThatIsRefusedLeavesNothing() throws IOException {
    FakeSite site = bucket();
    byte[] bytes = noise(40 * MIB, 2);
    Files.write(scratch.resolve("in"), bytes);
    fake().faults().on(Operation.UPLOAD_PART).times(1).inject(Fault.error(500, "InternalError"));
    shell("barge <in", "-", site.uri("f")).exits(0);

    fake().faults().on(Operation.UPLOAD_PART).inject(Fault.accessDenied());
    shell("head -c 30000000 /dev/zero >in; barge <in", "-", site.uri("f")).exits(1);

    assertThat(site.bytes("f")).isEqualTo(bytes);
    assertThat(fake().openUploads(site.bucket)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"barge <&-", "barge <."})
  void inputThatCannotBeReadMakesNoFile(String script) throws IOException {
    Site site = local();

    assertThat(shell(script, "-", site.uri("f")).exits(1).err())
        .contains("standard input: cannot be read");

    assertThat(site.names()).isEmpty();
  }

  @Test
  void thePathOfAPipeIsPointedToTheDash() throws IOException {
    assertThat(shell("echo a | barge", "/dev/stdin", local().uri("f")).exits(2).err())
        .contains("is a pipe", "Write -");
  }

  @Test
  void aSignalLeavesNothingOfAStreamThatIsWaitedFor() throws Exception {
    Site site = local();
    Barge.Started started = barge().start("cp", "-", site.uri("f"));
    started.process().getOutputStream().write(new byte[3 * MIB]);

    started.process().toHandle().destroy();

    assertThat(started.await().exits(143).err()).contains("Interrupted.");
    assertThat(site.names()).isEmpty();
  }

  @Test
  void anExistingFileIsReplacedUnlessItMustStay() throws IOException {
    Site site = local().with("kept", "replaced");
    mv(local().with("moved").uri(""), site.uri("")).exits(0);

    shell("echo -n new | barge", "-", site.uri("replaced")).exits(0);
    shell("echo -n two | barge", "-", site.uri("replaced")).exits(0);
    shell("barge <<<new", "--no-clobber", "-", site.uri("kept")).exits(0);
    Run conflict = shell("barge <<<new", "-", site.uri("moved")).exits(1);

    assertThat(conflict.err()).contains("may be the only copy");
    assertThat(site.tree(""))
        .isEqualTo(Map.of("kept", "kept", "moved", "moved", "replaced", "two"));
  }

  @ParameterizedTest
  @CsvSource({
    "cp - DIR, has no name",
    "cp - DIR/new/, has no name",
    "cp DIR -, only one file",
    "cp - -, ./-",
    "cp - DIR/f DIR/out, ./-",
    "mv DIR/f -, ./-",
    "mirror DIR -, ./-",
    "verify - DIR/f, ./-",
    "cp --json DIR/f -, would mix",
    "cp --preserve - DIR/g, --preserve: is not for",
    "cp --include=x - DIR/g, is not for standard",
    "cp --expected-size=1G DIR/f DIR/g, only for standard input"
  })
  void whatCannotBeStreamedIsRefused(String line, String message) throws IOException {
    Site site = local().with("f");

    Run run =
        barge().run(line.replace("DIR", scratch.resolve(site.uri("")).toString()).split(" ", -1));

    assertThat(run.exits(2).err()).contains(message);
    assertThat(site.names()).containsExactly("f");
  }
}
