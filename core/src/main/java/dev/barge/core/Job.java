package dev.barge.core;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.job.JobSpec;
import dev.barge.core.job.TransformOptions;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.select.Filter;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Attribute;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to do, and how. Start with {@link #copy}, {@link #mirror}, {@link #move} or {@link #verify},
 * and give the job to an {@link Execution} or a {@link Session}. Each option is described at its
 * method in {@link JobBuilder}.
 */
public record Job(
    Kind kind,
    List<Location> sources,
    Location target,
    boolean into,
    boolean contents,
    Filter filter,
    TransformOptions transforms,
    Existing existing,
    Set<Attribute> preserve,
    boolean dryRun,
    boolean onlyFailed,
    Deleting deleting,
    Checking checking,
    @Nullable Location backupDirectory,
    @Nullable Location manifest,
    @Nullable Path stateDirectory,
    List<Path> ownFiles,
    Limits limits,
    Settings sourceSettings,
    Settings targetSettings,
    Tuning tuning,
    @Nullable ClusterOptions cluster,
    @Nullable SnapshotOptions snapshot,
    Writing writing,
    @Nullable Pipe pipe)
    implements JobSpec {

  /** Copies what is missing or different. Never deletes. */
  public static JobBuilder copy(List<String> sources, String target) {
    return new JobBuilder(Kind.COPY, sources, target);
  }

  /**
   * Copies all of a stream to one file, and leaves the stream open.
   *
   * @param expectedBytes about how long it is, or 0. Only one of over 100 GiB needs this
   */
  public static JobBuilder copy(InputStream source, long expectedBytes, String target) {
    return copy(List.of(Pipe.NAME), target).pipe(new Pipe.In(source, expectedBytes));
  }

  /** Copies one file to a stream, and leaves the stream open. */
  public static JobBuilder copy(String source, OutputStream target) {
    return copy(List.of(source), Pipe.NAME).pipe(new Pipe.Out(target));
  }

  /** Copies one directory, then deletes what only the target has. */
  public static JobBuilder mirror(String source, String target) {
    return new JobBuilder(Kind.MIRROR, List.of(source), target);
  }

  /** The same for several sources, which needs {@link JobBuilder#contents}. */
  public static JobBuilder mirror(List<String> sources, String target) {
    return new JobBuilder(Kind.MIRROR, sources, target);
  }

  /** Copies, and deletes each source once its copy is verified. */
  public static JobBuilder move(List<String> sources, String target) {
    return new JobBuilder(Kind.MOVE, sources, target);
  }

  /** Compares by content, and writes to neither side. */
  public static JobBuilder verify(List<String> sources, String target) {
    return new JobBuilder(Kind.VERIFY, sources, target);
  }

  /** Compares a target with a manifest that an earlier job wrote. */
  public static JobBuilder verifyManifest(String manifest, String target) {
    return verify(List.of(), target).manifest(manifest);
  }
}
