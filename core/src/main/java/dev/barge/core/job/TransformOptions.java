package dev.barge.core.job;

import dev.barge.core.format.Codec;
import dev.barge.core.merge.Merging;
import org.jspecify.annotations.Nullable;

/**
 * How a job changes what it copies.
 *
 * @param merging null if no files are merged
 * @param codec null if each file keeps its own
 */
public record TransformOptions(@Nullable Merging merging, @Nullable Codec codec) {
  /** Whether every file is copied as it is. */
  public boolean isPlain() {
    return merging == null && codec == null;
  }

  /** The option to name in a refusal. */
  public String option() {
    return merging == null ? "--codec" : merging.regex() == null ? "--compact" : "--group-by";
  }
}
