package dev.barge.core.job;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.select.Filter;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Attribute;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a job is to do, and how. Each option is described at its method in the API's {@code
 * JobBuilder}.
 */
public interface JobSpec {
  /** The four things that a job can do. */
  enum Kind {
    COPY,
    MIRROR,
    MOVE,
    VERIFY
  }

  /**
   * The options of jobs that delete.
   *
   * @param guarded no limit was given, so a mirror refuses to delete what looks like a mistake
   */
  record Deleting(
      long max,
      boolean guarded,
      boolean allowEmptySource,
      boolean useTrash,
      boolean trustChecksums) {}

  /** How files get into the target, where that is not each by itself, whole and unopposed. */
  record Writing(
      boolean atomic,
      @Nullable Location workDirectory,
      boolean append,
      boolean replaceConflicts,
      ContentType contentType) {}

  /** A stream that stands for the source or the target, which is then called {@code -}. */
  sealed interface Pipe {
    String NAME = "-";

    record In(InputStream stream, long expectedBytes) implements Pipe {}

    record Out(OutputStream stream) implements Pipe {}
  }

  /** Caps on the load. A rate of 0 is no cap. */
  record Limits(Bandwidth bandwidth, double sourceRequestsPerSecond, double targetRequestsPerSecond)
      implements Serializable {}

  /**
   * How to verify.
   *
   * @param shareToRead of the files, those that are read whatever checksums are stored
   * @param sampled whether the others must not be read
   */
  record Checking(
      double shareToRead, boolean sampled, boolean allowExtra, ContentType contentType) {}

  Kind kind();

  List<Location> sources();

  Location target();

  boolean into();

  boolean contents();

  Filter filter();

  TransformOptions transforms();

  Existing existing();

  Set<Attribute> preserve();

  boolean dryRun();

  boolean onlyFailed();

  Deleting deleting();

  Checking checking();

  @Nullable Location backupDirectory();

  @Nullable Location manifest();

  @Nullable Path stateDirectory();

  List<Path> ownFiles();

  Limits limits();

  Settings sourceSettings();

  Settings targetSettings();

  Tuning tuning();

  @Nullable ClusterOptions cluster();

  @Nullable SnapshotOptions snapshot();

  Writing writing();

  @Nullable Pipe pipe();
}
