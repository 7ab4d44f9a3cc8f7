package dev.barge.bench.tool;

import dev.barge.bench.data.Tree;
import java.net.URI;
import java.nio.file.Path;

/**
 * One run's task.
 *
 * @param scratch a local directory for whatever the tool keeps about this target
 * @param rerun whether the target is already filled, which some tools must be told
 */
public record Copy(Tree from, Tree to, Path scratch, boolean rerun) {
  URI source() {
    return from.uri();
  }

  URI target() {
    return to.uri();
  }

  /** Whether the URIs name files; otherwise the source's contents go in the target. */
  boolean oneFile() {
    return from.isOneFile();
  }
}
