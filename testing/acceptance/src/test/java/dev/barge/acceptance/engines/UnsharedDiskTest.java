package dev.barge.acceptance.engines;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.LoopbackEngine;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.LocalSite;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job with --shared-paths must not end well if its workers write to disks of their own. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class UnsharedDiskTest extends SiteFixture {
  private static final String ADVICE = "every node must mount the same file system";

  private LocalSite source;
  private LocalSite disks;

  @BeforeEach
  void makeDisks() throws IOException {
    source = local();
    disks = local();
    disks.makeDirectory(UnsharedDisk.OF_CLIENT);
    disks.makeDirectory(UnsharedDisk.OF_WORKER);
  }

  private Run failedCopy(String... options) {
    List<String> words = new ArrayList<>(LoopbackEngine.options("threads", 1));
    words.add("-D" + UnsharedDisk.SETTING + "=true");
    words.addAll(List.of(options));
    words.addAll(List.of(source.uri(""), disks.uri(UnsharedDisk.OF_CLIENT)));
    return cp(words.toArray(String[]::new)).exits(1);
  }

  @Test
  void aWholeFileFails() throws IOException {
    source.put("f", noise(100, 1));

    assertThat(failedCopy().err()).contains(ADVICE);
  }

  @Test
  void aFileInPartsFails() throws IOException {
    source.put("f", noise(17 * MIB, 1));

    assertThat(failedCopy().err()).contains("that all nodes reach the same store");
    assertThat(disks.path(UnsharedDisk.OF_CLIENT + "f")).doesNotExist();
  }

  @Test
  void aMergedFileFails() throws IOException {
    source.put("a.txt", "one\n".getBytes(StandardCharsets.UTF_8));
    source.put("b.txt", "two\n".getBytes(StandardCharsets.UTF_8));

    assertThat(failedCopy("--compact=1MiB").err()).contains(ADVICE);
  }

  @Test
  void anAppendFailsThoughTheWorkerHasTheSameStart() throws IOException {
    byte[] grown = noise(2000, 1);
    byte[] start = Arrays.copyOf(grown, 1000);
    source.put("f", grown);
    disks.put(UnsharedDisk.OF_CLIENT + "f", start);
    disks.put(UnsharedDisk.OF_WORKER + "f", start);

    assertThat(failedCopy("--append").err()).contains(ADVICE);
    assertThat(disks.bytes(UnsharedDisk.OF_CLIENT + "f")).isEqualTo(start);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileThatOnlyTheWorkerHasIsNeitherKeptNorWaitedFor(boolean backsUp) throws IOException {
    source.put("f", noise(100, 1));
    disks.put(UnsharedDisk.OF_WORKER + "f", noise(100, 2));

    Run run = failedCopy(backsUp ? "--backup-dir=" + disks.uri("old") : "--no-clobber");

    assertThat(run.err()).contains(ADVICE);
    assertThat(disks.bytes(UnsharedDisk.OF_WORKER + "f")).isEqualTo(noise(100, 2));
  }
}
