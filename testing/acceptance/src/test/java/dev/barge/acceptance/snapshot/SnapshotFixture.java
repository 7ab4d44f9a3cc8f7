package dev.barge.acceptance.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.SnapshotDirectory;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** Gives a test a snapshottable source, and commands that copy it to the test's target. */
public abstract class SnapshotFixture extends SiteFixture {
  protected static final String NARROWED = "Looking only at what changed";
  protected static final String FULL = "Comparing everything, since ";

  protected SnapshotDirectory source;
  protected Site target;

  @BeforeEach
  final void makeSource() throws IOException {
    source = new SnapshotDirectory(hdfs());
  }

  final String[] line(String command, String... options) {
    List<String> words = new ArrayList<>(List.of(options));
    words.addAll(List.of(source.uri(), target.uri("t")));
    return command(command, words.toArray(String[]::new));
  }

  final Run plain(String command, String... options) {
    return barge().run(line(command, options));
  }

  protected final Run snap(String command, String... options) {
    List<String> words = new ArrayList<>(List.of(options));
    words.add("--snapshot");
    return plain(command, words.toArray(String[]::new));
  }

  /** A run that must succeed by the changes alone. */
  final Run increment(String command, String... options) {
    Run run = snap(command, options).exits(0);
    assertThat(run.err()).contains(NARROWED);
    return run;
  }

  final void assertMirrored() throws IOException {
    assertThat(target.tree("t/")).isEqualTo(source.tree());
  }
}
