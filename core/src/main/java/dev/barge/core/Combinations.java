package dev.barge.core;

import dev.barge.core.escape.EscapedStore;
import dev.barge.core.format.Formats;
import dev.barge.core.job.JobSpec;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.transfer.Existing;
import dev.barge.store.StoreException;
import java.util.Set;

/** Refuses the options that cannot go together. */
final class Combinations {
  /** These do not take a copy to be like its source. */
  private static final Set<Existing> FOR_ANY_BYTES =
      Set.of(Existing.UPDATE, Existing.OVERWRITE, Existing.KEEP);

  private Combinations() {}

  static Job checked(Job job) throws StoreException {
    if (job.cluster() != null) {
      job.cluster().requireValid();
    }
    checkSources(job);
    refuseIf(
        job.kind() == JobSpec.Kind.VERIFY && !job.preserve().isEmpty(),
        "--preserve",
        "is not for verify, which compares contents. Use a dry run of a copy.");
    if (!job.transforms().isPlain()) {
      checkTransforms(job, job.transforms().option());
    }
    refuseIf(
        job.onlyFailed() && job.manifest() != null,
        "--manifest",
        "is of the whole tree, which --only-failed does not look at. Leave one out.");
    if (job.pipe() != null) {
      checkPipe(job);
    }
    SnapshotOptions snapshot = job.snapshot();
    if (snapshot != null) {
      checkSnapshot(job, snapshot);
    }
    refuseIf(
        job.writing().replaceConflicts()
            && (job.existing() == Existing.KEEP || job.existing() == Existing.IMMUTABLE),
        "--replace-conflicts",
        "contradicts " + job.existing().option() + ". Give one of them.");
    if (job.writing().atomic()) {
      checkAtomic(job);
    } else {
      refuseIf(job.writing().workDirectory() != null, "--atomic-dir", "needs --atomic.");
    }
    if (job.writing().append()) {
      refuseIf(
          !job.transforms().isPlain(),
          "--append",
          "cannot go with %s, since a copy is then no start of its source."
              .formatted(job.transforms().option()));
      refuseIf(job.kind() == JobSpec.Kind.VERIFY, "--append", "is not for verify.");
      refuseIf(
          job.existing() != Existing.UPDATE,
          "--append",
          "contradicts " + job.existing().option() + ". Give one of them.");
    }
    return job;
  }

  private static void checkSources(Job job) throws StoreException {
    int sources = job.sources().size();
    boolean byManifest = job.kind() == JobSpec.Kind.VERIFY && job.manifest() != null;
    refuseIf(sources == 0 && !byManifest, "the job", "needs a source.");
    refuseIf(
        sources > 0 && byManifest, "--manifest", "stands in for the source. Give only the target.");
    refuseIf(job.into() && job.contents(), "--contents", "contradicts --into. Give one of them.");
    refuseIf(
        job.kind() == JobSpec.Kind.MIRROR && sources > 1 && !job.contents(),
        "mirror",
        "takes one source directory, not %s. To make DST equal to all of them together, add --contents."
            .formatted(sources));
    refuseIf(
        byManifest && job.filter().goesByUris(),
        "--manifest",
        "holds no URIs of sources to filter by. Use --include or --exclude.");
  }

  private static void checkTransforms(Job job, String option) throws StoreException {
    Formats.requirePresent();
    String clash = "cannot go with " + option;
    boolean merges = job.transforms().merging() != null;
    refuseIf(
        !FOR_ANY_BYTES.contains(job.existing()),
        job.existing().option(),
        clash + ", since a copy is then not like its source. Leave it out.");
    refuseIf(
        job.onlyFailed(),
        "--only-failed",
        clash + ", which must see every file. Run without it: what is done is skipped.");
    refuseIf(
        merges && job.targetSettings().ofBothSides().overrides().containsKey(EscapedStore.SETTING),
        "--escape-names",
        clash + ", whose records every later job must understand. Leave one out.");
    refuseIf(
        merges && !job.preserve().isEmpty(),
        "--preserve",
        clash + ", since a merged file has no one source. Leave it out.");
    refuseIf(
        job.sources().isEmpty(),
        option,
        "has no use with --manifest, which lists the target's own files. Leave it out.");
  }

  private static void checkPipe(Job job) throws StoreException {
    String reason = "is not for standard input or output. Leave it out.";
    refuseIf(job.into(), "--into", reason);
    refuseIf(job.contents(), "--contents", reason);
    refuseIf(!job.filter().rules().isEmpty(), "a filter", reason);
    refuseIf(!job.transforms().isPlain(), job.transforms().option(), reason);
    refuseIf(!job.preserve().isEmpty(), "--preserve", reason);
    refuseIf(job.dryRun(), "--dry-run", reason);
    refuseIf(job.onlyFailed(), "--only-failed", reason);
    refuseIf(job.manifest() != null, "--manifest", reason);
    refuseIf(job.cluster() != null, "--engine", reason);
    refuseIf(job.snapshot() != null, "a snapshot", reason);
    refuseIf(job.writing().atomic(), "--atomic", reason);
    refuseIf(job.writing().append(), "--append", reason);
    refuseIf(!FOR_ANY_BYTES.contains(job.existing()), job.existing().option(), reason);
  }

  private static void checkSnapshot(Job job, SnapshotOptions snapshot) throws StoreException {
    snapshot.requireValid();
    String option = snapshot.option();
    refuseIf(
        job.kind() == JobSpec.Kind.MOVE,
        option,
        "is not for mv, which deletes the files as they are now, not as a snapshot has them. Use cp or mirror.");
    refuseIf(
        job.existing() == Existing.IMMUTABLE,
        "--immutable",
        "is not for " + option + ", which is about applying changes. Leave one out.");
    refuseIf(job.sources().size() != 1, option, "takes one source directory.");
    refuseIf(
        job.onlyFailed(),
        "--only-failed",
        "is not for " + option + ", which tries earlier failures again by itself. Leave it out.");
    refuseIf(
        job.kind() == JobSpec.Kind.VERIFY && snapshot.from() != null,
        "--from-snapshot",
        "is not for verify, which compares everything.");
  }

  private static void checkAtomic(Job job) throws StoreException {
    refuseIf(job.kind() == JobSpec.Kind.VERIFY, "--atomic", "is not for verify.");
    refuseIf(
        job.onlyFailed(),
        "--only-failed",
        "is not for --atomic, which must see the whole tree. Leave it out: finished files are kept.");
    refuseIf(
        !job.transforms().isPlain(),
        "--atomic",
        "cannot go with %s. Run that to another directory, and rename it once the run has ended well."
            .formatted(job.transforms().option()));
    String noFiles =
        "is about files that the target has, and --atomic makes a new target. Leave one out.";
    refuseIf(job.existing() != Existing.UPDATE, job.existing().option(), noFiles);
    refuseIf(job.writing().append(), "--append", noFiles);
    refuseIf(job.backupDirectory() != null, "--backup-dir", noFiles);
  }

  static void refuseIf(boolean unfit, String option, String reason) throws StoreException {
    if (unfit) {
      throw StoreException.invalid(option, reason);
    }
  }
}
