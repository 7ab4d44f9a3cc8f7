package dev.barge.core;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.escape.EscapedStore;
import dev.barge.core.format.Codec;
import dev.barge.core.job.JobSpec;
import dev.barge.core.job.TransformOptions;
import dev.barge.core.merge.Merging;
import dev.barge.core.run.Bandwidth;
import dev.barge.core.runtime.Tuning;
import dev.barge.core.select.Filter;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Attribute;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the options of a {@link Job}. Locations are written as on the command line. */
public final class JobBuilder {
  private final JobSpec.Kind kind;
  private final List<String> sources;
  private final String target;
  private final Map<String, String> shared = new HashMap<>();
  private final Map<String, String> ofSource = new HashMap<>();
  private final Map<String, String> ofTarget = new HashMap<>();
  private final List<Path> ownFiles = new ArrayList<>();
  private Map<String, String> environment = System.getenv();
  private Secrets secrets = new Secrets();
  private Filter filter = Filter.ALL;
  private @Nullable Merging merging;
  private @Nullable Codec codec;
  private Existing existing = Existing.UPDATE;
  private ContentType contentType = ContentType.BY_SUFFIX;
  private Set<Attribute> preserve = Set.of();
  private Bandwidth bandwidth = Bandwidth.UNLIMITED;
  private boolean into;
  private boolean contents;
  private boolean dryRun;
  private boolean onlyFailed;
  private long maxDelete = Long.MAX_VALUE;
  private boolean guarded = true;
  private boolean allowEmptySource;
  private boolean skipTrash;
  private boolean readAll;
  private @Nullable Double sample;
  private boolean allowExtra;
  private double sourceRequestsPerSecond;
  private double targetRequestsPerSecond;
  private @Nullable String backupDirectory;
  private @Nullable String manifest;
  private @Nullable Path stateDirectory;
  private @Nullable ClusterOptions cluster;
  private @Nullable SnapshotOptions snapshot;
  private JobSpec.@Nullable Pipe pipe;
  private boolean atomic;
  private @Nullable String atomicDirectory;
  private boolean append;
  private boolean replaceConflicts;
  private boolean trustChecksums;

  JobBuilder(JobSpec.Kind kind, List<String> sources, String target) {
    this.kind = kind;
    this.sources = List.copyOf(sources);
    this.target = target;
  }

  JobBuilder pipe(JobSpec.Pipe stream) {
    pipe = stream;
    return this;
  }

  /** Keeps even a single source's name under the target. */
  public JobBuilder into(boolean on) {
    into = on;
    return this;
  }

  /** Puts what is in each source directory, and each source file, straight in the target. */
  public JobBuilder contents(boolean on) {
    contents = on;
    return this;
  }

  public JobBuilder filter(Filter files) {
    filter = files;
    return this;
  }

  /** Merges small files. With null, none are. */
  public JobBuilder merging(@Nullable Merging options) {
    merging = options;
    return this;
  }

  /** Gives files this codec and its suffix. With null, each keeps its own. */
  public JobBuilder codec(@Nullable Codec wanted) {
    codec = wanted;
    return this;
  }

  public JobBuilder existing(Existing policy) {
    existing = policy;
    return this;
  }

  /**
   * Gives files and directories these attributes of their sources, or fails them. {@link
   * Attribute#ALL} leaves out, with a notice, those that a file system does not have.
   */
  public JobBuilder preserve(Set<Attribute> attributes) {
    preserve = Set.copyOf(attributes);
    return this;
  }

  /** How new objects get their type. A verification expects one that is given. */
  public JobBuilder contentType(ContentType type) {
    contentType = type;
    return this;
  }

  /** Reports what would be done, and changes nothing. */
  public JobBuilder dryRun(boolean on) {
    dryRun = on;
    return this;
  }

  /** Tries only the files that earlier jobs on this source and target failed on. */
  public JobBuilder onlyFailed(boolean on) {
    onlyFailed = on;
    return this;
  }

  /** Reads the source from an HDFS snapshot, and looks only at what changed since the last. */
  public JobBuilder snapshot(@Nullable SnapshotOptions options) {
    snapshot = options;
    return this;
  }

  /** Builds the target under a hidden name, and publishes it with one rename. It must not exist. */
  public JobBuilder atomic(boolean on) {
    atomic = on;
    return this;
  }

  /** Where an atomic job builds the target, in place of the directory above that. */
  public JobBuilder atomicDirectory(@Nullable String location) {
    atomicDirectory = location;
    return this;
  }

  /** Sends only the tail of a file whose copy is proven equal to its start. */
  public JobBuilder append(boolean on) {
    append = on;
    return this;
  }

  /**
   * Replaces a file that differs even if it may be the only copy: one that was moved there, one
   * that something else has changed, and in a move any other.
   */
  public JobBuilder replaceConflicts(boolean on) {
    replaceConflicts = on;
    return this;
  }

  /**
   * Lets a move delete a source whose earlier copy has the right stored checksum, without reading
   * that copy.
   */
  public JobBuilder trustChecksums(boolean on) {
    trustChecksums = on;
    return this;
  }

  /**
   * A mirror that would delete more files than this deletes none. {@link Long#MAX_VALUE} is no
   * limit. Without this call, a mirror deletes nothing if the target would lose over half of its
   * files, or a new exclude seems mistyped.
   */
  public JobBuilder maxDelete(long files) {
    maxDelete = files;
    guarded = false;
    return this;
  }

  /** Lets a mirror of a source with no files empty the target. */
  public JobBuilder allowEmptySource(boolean on) {
    allowEmptySource = on;
    return this;
  }

  /** Deletes for good, even where the store has a trash. */
  public JobBuilder skipTrash(boolean on) {
    skipTrash = on;
    return this;
  }

  /** A directory in the target's store, for what is replaced or deleted in the target. */
  public JobBuilder backupDirectory(@Nullable String location) {
    backupDirectory = location;
    return this;
  }

  /** Where to write the names, sizes and checksums of the finished tree. */
  public JobBuilder manifest(@Nullable String location) {
    manifest = location;
    return this;
  }

  /** Has a verification read every file, whatever checksums are stored. */
  public JobBuilder readAll(boolean on) {
    readAll = on;
    return this;
  }

  /** Has a verification read this share of the files, above 0 and up to 1, and no others. */
  public JobBuilder sample(double share) {
    sample = share;
    return this;
  }

  /** Has a verification accept files that only the target has. */
  public JobBuilder allowExtra(boolean on) {
    allowExtra = on;
    return this;
  }

  public JobBuilder bandwidth(Bandwidth limit) {
    bandwidth = limit;
    return this;
  }

  /** Has a cluster move the bytes. With null, this process does. */
  public JobBuilder cluster(@Nullable ClusterOptions options) {
    cluster = options;
    return this;
  }

  /** Caps the requests to each side. 0 is no cap. */
  public JobBuilder requestsPerSecond(double toSource, double toTarget) {
    sourceRequestsPerSecond = toSource;
    targetRequestsPerSecond = toTarget;
    return this;
  }

  /** Where ledgers are kept, in place of {@code BARGE_STATE_DIR} and the default. */
  public JobBuilder stateDirectory(@Nullable Path directory) {
    stateDirectory = directory;
    return this;
  }

  /** A local file that the caller writes during the job, and that is neither copied nor deleted. */
  public JobBuilder leaveAlone(Path file) {
    ownFiles.add(file);
    return this;
  }

  /** Settings for both sides, as with {@code -D}. */
  public JobBuilder settings(Map<String, String> values) {
    shared.putAll(values);
    return this;
  }

  public JobBuilder sourceSettings(Map<String, String> values) {
    ofSource.putAll(values);
    return this;
  }

  public JobBuilder targetSettings(Map<String, String> values) {
    ofTarget.putAll(values);
    return this;
  }

  /** Jars that hold Hadoop file systems. {@code DIR/*} is every jar in a directory. */
  public JobBuilder libjars(List<String> jars) {
    if (!jars.isEmpty()) {
      shared.put(Settings.LIBJARS, String.join(",", jars));
    }
    return this;
  }

  /** Takes each Hadoop archive in the sources for a directory of its members. */
  public JobBuilder unpackHar(boolean on) {
    if (on) {
      ofSource.put(Settings.UNPACK_HAR, "true");
    }
    return this;
  }

  /** The storage class or tier of new objects, by the target's name for it. Null is its default. */
  public JobBuilder storageClass(@Nullable String name) {
    return name == null ? this : targetSettings(Map.of(Settings.STORAGE_CLASS, name));
  }

  /**
   * Gives a name that the target cannot hold a reversible spelling, and reads such spellings in the
   * sources.
   */
  public JobBuilder escapeNames(boolean on) {
    if (on) {
      shared.put(EscapedStore.SETTING, "true");
    }
    return this;
  }

  /** The variables to use in place of the process's own. */
  public JobBuilder environment(Map<String, String> variables) {
    environment = variables;
    return this;
  }

  /** Is told of every secret that the job meets, so that the caller can hide them in its output. */
  public JobBuilder secrets(Secrets collector) {
    secrets = collector;
    return this;
  }

  /**
   * Makes the job.
   *
   * @throws StoreException if an option is not valid
   */
  public Job build() throws StoreException {
    Combinations.refuseIf(
        sample != null && readAll, "--sample", "contradicts --read. Give one of them.");
    Combinations.refuseIf(
        sample != null && !(sample > 0 && sample <= 1),
        "--sample",
        "must be above 0% and at most 100%.");
    List<Location> from = new ArrayList<>();
    for (String source : sources) {
      from.add(Location.parse(source, secrets));
    }
    return Combinations.checked(
        new Job(
            kind,
            List.copyOf(from),
            Location.parse(target, secrets),
            into,
            contents,
            filter,
            new TransformOptions(merging, codec),
            existing,
            preserve,
            dryRun,
            onlyFailed,
            new JobSpec.Deleting(maxDelete, guarded, allowEmptySource, !skipTrash, trustChecksums),
            new JobSpec.Checking(
                sample != null ? sample : readAll ? 1 : 0, sample != null, allowExtra, contentType),
            optional(backupDirectory),
            optional(manifest),
            stateDirectory,
            List.copyOf(ownFiles),
            new JobSpec.Limits(bandwidth, sourceRequestsPerSecond, targetRequestsPerSecond),
            new Settings(ofSource, shared, environment, secrets),
            new Settings(ofTarget, shared, environment, secrets),
            Tuning.from(shared),
            cluster,
            snapshot,
            new JobSpec.Writing(
                atomic, optional(atomicDirectory), append, replaceConflicts, contentType),
            pipe));
  }

  private @Nullable Location optional(@Nullable String location) {
    return location == null ? null : Location.parse(location, secrets);
  }
}
