package dev.barge.acceptance.copy;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holes in a file take no room in its copy on local disk. */
@Tag("slow")
class SparseFilesTest extends PairFixture {
  private static byte[] withHoles(int length) {
    byte[] bytes = new byte[length];
    System.arraycopy(noise(5000, 1), 0, bytes, length / 3 + 1, 5000);
    return bytes;
  }

  private Path copy() {
    return Path.of(target.uri(), "f");
  }

  private long kibibytesTaken() {
    Run du = barge().start(List.of("du", "-k", copy().toString()), List.of()).await().exits(0);
    return Long.parseLong(du.out().split("\\s", 2)[0]);
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, 3", "LOCAL, 48", "FAKE, 40", "HDFS, 17"})
  void holesStayHoles(Site.Type from, int mebibytes) throws IOException {
    pair(from, Site.Type.LOCAL);
    byte[] bytes = withHoles(mebibytes * MIB);
    source.put("f", bytes);

    assertCounts(run("cp"), 1, 0, 0);

    assertThat(Files.readAllBytes(copy())).isEqualTo(bytes);
    assertThat(kibibytesTaken()).isLessThan(512);
  }

  @Test
  void holesInATailStayHoles() throws IOException {
    pair(Site.Type.LOCAL, Site.Type.LOCAL);
    source.put("f", withHoles(MIB));
    assertCounts(run("cp"), 1, 0, 0);
    byte[] grown = Arrays.copyOf(withHoles(MIB), 9 * MIB + 7);
    source.put("f", grown);

    assertThat(run("cp", "--append").exits(0).count("bytesResumed")).isEqualTo(MIB);

    assertThat(Files.readAllBytes(copy())).isEqualTo(grown);
    assertThat(kibibytesTaken()).isLessThan(512);
  }

  @Test
  void damageWhereAHoleBelongsIsWrittenOver() throws Exception {
    pair(Site.Type.LOCAL, Site.Type.LOCAL);
    byte[] bytes = noise(48 * MIB, 2);
    Arrays.fill(bytes, MIB, 2 * MIB, (byte) 0);
    source.put("f", bytes);
    killInSecondPart();
    Path work = ((LocalSite) target.site).path(target.workFiles().get(0));
    try (RandomAccessFile file = new RandomAccessFile(work.toFile(), "rw")) {
      file.seek(MIB + 10_000);
      file.write(1);
    }

    assertCounts(run("cp"), 1, 0, 0);

    assertThat(Files.readAllBytes(copy())).isEqualTo(bytes);
  }
}
