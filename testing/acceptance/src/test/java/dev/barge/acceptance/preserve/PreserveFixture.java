package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import java.util.List;

/** Checks of what a run with --preserve reports. */
public abstract class PreserveFixture extends SiteFixture {
  static final String ALL = "--preserve";

  /** The run succeeded, changed only attributes, and sent nothing. */
  public static Run assertUpdated(Run run, long files, long directories) {
    run.exits(0);
    assertThat(
            List.of("updated", "directoriesUpdated", "copied", "bytesSent").stream()
                .map(run::count))
        .as("updated, directoriesUpdated, copied and bytesSent, after:%n%s", run.err())
        .containsExactly(files, directories, 0L, 0L);
    return run;
  }

  static void assertFailsOn(Run run, String name, String attribute) {
    assertThat(run.exits(1).err().lines())
        .anyMatch(line -> line.contains(name + ": ") && line.contains("cannot keep " + attribute));
  }
}
