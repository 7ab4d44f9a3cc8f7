package dev.barge.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a command whose output goes to a full disk, or to a reader that has left. */
@Tag("slow")
class UnwritableOutputTest extends SiteFixture {
  private Run shell(String script) {
    return barge()
        .with("PATH", Barge.HOME.resolve("bin") + ":" + System.getenv("PATH"))
        .start(List.of("bash", "-o", "pipefail", "-c", script), List.of())
        .await();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mirror --dry-run in out",
        "cp --json in out",
        "ls in",
        "cp in/f -",
        "--version",
        "cp --help",
        "distcp --explain in file:///out"
      })
  void aFullDiskIsAFailure(String command) throws IOException {
    new LocalSite(scratch.resolve("in")).with("f");

    Run run = shell("barge " + command + " >/dev/full").exits(1);

    assertThat(run.err()).containsOnlyOnce("No space left").contains("standard output");
  }

  @Test
  void soIsALogThatCannotBeWritten() throws IOException {
    new LocalSite(scratch.resolve("in")).with("f");

    shell("barge cp in out 2>/dev/full").exits(1);

    assertThat(scratch.resolve("out/f")).hasContent("f");
  }

  @ParameterizedTest
  @CsvSource({"ls -R in, 0", "cp --dry-run in out, 1", "verify in empty, 1", "cp large -, 1"})
  void aReaderThatStopsEarlyGetsSilence(String command, int openingLines) throws IOException {
    new LocalSite(scratch.resolve("in")).with("", serialNames("n".repeat(200), 1500));
    new LocalSite(scratch.resolve("empty"));
    Files.write(scratch.resolve("large"), Site.noise(4 << 20));

    Run run = shell("barge " + command + " | head -c 1").exits(141);

    assertThat(run.err().lines()).hasSize(openingLines);
  }
}
