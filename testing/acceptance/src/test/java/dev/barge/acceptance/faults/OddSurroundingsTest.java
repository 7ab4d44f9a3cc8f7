package dev.barge.acceptance.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Shells and file systems that are not as most programs expect. */
@EnabledOnOs(OS.LINUX)
class OddSurroundingsTest extends SiteFixture {
  private Run inShell(String script, String... arguments) {
    String launcher = Barge.HOME.resolve("bin/barge").toString();
    return barge().start(List.of("bash", "-c", script, launcher), List.of(arguments)).await();
  }

  @Test
  void aFileThatHoldsMoreThanItsSizeSaysIsNotCopiedShort() throws IOException {
    Site target = local();

    Run run = cp("/proc/version", target.uri("copy"));

    assertCounts(run, 0, 0, 1);
    assertThat(run.err()).contains("more bytes than its size");
    assertThat(target.names()).isEmpty();
  }

  @Test
  void aDeletedWorkingDirectoryIsNamed() throws IOException {
    Site site = local().with("f");

    Run run = inShell("mkdir d; cd d; rmdir ../d; \"$0\" \"$@\"", "cp", site.uri("f"), "g");

    assertThat(run.exits(2).err()).contains("the current directory has been deleted");
  }

  @Test
  void theInputOfALoopIsLeftAlone() throws IOException {
    Site site = local().with("f");

    inShell("printf 'a\\nb\\n' | while read n; do \"$0\" cp \"$1f\" \"$1$n\"; done", site.uri(""))
        .exits(0);

    assertThat(site.names()).containsExactlyInAnyOrder("a", "b", "f");
  }
}
