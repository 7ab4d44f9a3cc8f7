package dev.barge.core;

import dev.barge.core.job.JobSpec;
import dev.barge.core.snapshot.SnapshotOptions;
import dev.barge.core.transfer.Existing;
import dev.barge.store.StoreException;
import java.util.Set;

/** Refuses the options that cannot go together. */
final class Combinations {
  private Combinations() {}

  static Job checked(Job job) throws StoreException {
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
          "cannot go with "
              + job.transforms().option()
              + ", since a copy is then no start of its source.");
      refuseIf(job.kind() == JobSpec.Kind.VERIFY, "--append", "is not for verify.");
      refuseIf(
          job.existing() != Existing.UPDATE,
          "--append",
          "contradicts " + job.existing().option() + ". Give one of them.");
    }
    return job;
  }

  private static void checkPipe(Job job) throws StoreException {
    String reason = "is not for standard input or output. Leave it out.";
    refuseIf(job.into(), "--into", reason);
    refuseIf(job.contents(), "--contents", reason);
    refuseIf(!job.filter().rules().isEmpty(), "a filter", reason);
    if (!job.transforms().isPlain()) {
      throw StoreException.invalid(job.transforms().option(), reason);
    }
    refuseIf(!job.preserve().isEmpty(), "--preserve", reason);
    refuseIf(job.dryRun(), "--dry-run", reason);
    refuseIf(job.onlyFailed(), "--only-failed", reason);
    refuseIf(job.manifest() != null, "--manifest", reason);
    refuseIf(job.cluster() != null, "--engine", reason);
    refuseIf(job.snapshot() != null, "a snapshot", reason);
    refuseIf(job.writing().atomic(), "--atomic", reason);
    refuseIf(job.writing().append(), "--append", reason);
    refuseIf(
        !Set.of(Existing.UPDATE, Existing.OVERWRITE, Existing.KEEP).contains(job.existing()),
        job.existing().option(),
        reason);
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
        "cannot go with "
            + job.transforms().option()
            + ". Run that to another directory, and rename it once the run has ended well.");
    String noFiles =
        "is about files that the target has, and --atomic makes a new target. Leave one out.";
    refuseIf(job.existing() != Existing.UPDATE, job.existing().option(), noFiles);
    refuseIf(job.writing().append(), "--append", noFiles);
    refuseIf(job.backupDirectory() != null, "--backup-dir", noFiles);
  }

  private static void refuseIf(boolean unfit, String option, String reason) throws StoreException {
    if (unfit) {
      throw StoreException.invalid(option, reason);
    }
  }
}
