package dev.barge.core.merging;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.report.Action;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides what becomes of the source files that earlier runs have merged. */
record OutputUpdater(
    MergeContext context,
    Catalog catalog,
    MergedFiles records,
    MergeAudit audit,
    OutputWriter outputs) {
  void run() throws StoreException {
    records
        .outputs(MergeAudit.CONCERNED + " AND NOT " + GoneInputs.ARE_IN_OUTPUT)
        .forEach(output -> decide(output, audit.claimsOn(output)));
    context.tasks().await();
  }

  /**
   * Has the remaining inputs of a file wait for it to be made anew without so many others. Returns
   * why it cannot be, or null.
   */
  @Nullable String postpone(MergedFiles.Output output, int gone) throws StoreException {
    List<MergeAudit.Claim> claims = audit.claimsOn(output);
    String bar = barToMakingAnew(output, claims, gone);
    if (bar == null) {
      claims.forEach(claim -> catalog.settle(claim.file().name(), Catalog.Fate.WAITING));
    }
    return bar;
  }

  void decide(MergedFiles.Output output, List<MergeAudit.Claim> claims) throws StoreException {
    if (claims.isEmpty()) {
      return;
    }
    JobSpec job = context.job();
    boolean changed = claims.stream().anyMatch(claim -> claim.verdict().differs());
    boolean wanted = changed || output.proof() == null || job.existing() == Existing.OVERWRITE;
    String bar = barToMakingAnew(output, claims, 0);
    if (!job.preserve().isEmpty()) {
      fail(
          claims,
          output,
          "is merged into %s, so its attributes cannot be kept. Leave out --preserve, or --exclude it.");
    } else if (output.isAbove() && claims.stream().anyMatch(MergeAudit.Claim::leaves)) {
      fail(
          claims,
          output,
          "is merged into %s, above this job's target, so it is not deleted. Move it with that directory as the target.");
    } else if (output.proof() == null && mustKeepEdit(output)) {
      StoreException conflict =
          StoreException.notReplaced(
              output.file().uri(), "is no longer what was merged, and may have been edited.");
      claims.forEach(claim -> catalog.fail(claim.file(), conflict));
    } else if (wanted && bar == null) {
      makeAnew(output, claims, () -> {});
    } else if (output.proof() == null) {
      fail(
          claims,
          output,
          "was merged into %s, which is no longer what was written. That is not made anew, since "
              + bar
              + ".");
    } else {
      outputs.submit(
          claims.size(),
          end -> {
            keep(output, claims, bar);
            end.run();
          });
    }
  }

  /** For a merged file that differs from its record: the rules for any copy that differs. */
  private boolean mustKeepEdit(MergedFiles.Output output) {
    JobSpec job = context.job();
    Entry file = output.file().entry();
    IndexRow known = context.ledger().index().at(output.name());
    if (job.existing() != Existing.UPDATE
        || job.writing().replaceConflicts()
        || job.backupDirectory() != null
        || (known != null && known.isOfTarget(file))) {
      return false;
    }
    boolean keeps =
        known == null
            ? context.is(JobSpec.Kind.MOVE)
            : (!context.is(JobSpec.Kind.MIRROR) && !context.notes().differs(file));
    if (!keeps && known != null) {
      context.tell(output.file().uri() + " was changed since Barge verified it.");
    }
    return keeps;
  }

  /** {@code made} is run once the new file is under the name. */
  void makeAnew(MergedFiles.Output output, List<MergeAudit.Claim> claims, Runnable made)
      throws StoreException {
    Set<String> moved =
        claims.stream()
            .filter(claim -> claim.leaves() || claim.was().moved())
            .map(claim -> claim.file().name())
            .collect(Collectors.toSet());
    List<Item> members = claims.stream().map(MergeAudit.Claim::file).toList();
    String stays = "The merged file " + output.file().uri() + " stays as it was.";
    outputs.make(
        output.name(),
        output.terms(),
        members,
        member -> moved.contains(member.name()),
        output.file().entry(),
        made,
        reason -> members.forEach(member -> catalog.fail(member, reason.adding(stays))));
  }

  /**
   * Null if everything in the merged file is still in the source, has a new version there, or is
   * among so many that are to go.
   */
  private @Nullable String barToMakingAnew(
      MergedFiles.Output output, List<MergeAudit.Claim> claims, int gone) {
    if (output.isAbove() || output.terms().base(output.record()) == null) {
      return "it is of a directory above this job's target, or of one that the job leaves out";
    }
    if (claims.size() + gone < output.header().members()
        || claims.stream().anyMatch(claim -> claim.verdict().differs() && claim.was().moved())) {
      return "it may be the only copy of inputs that were moved, are gone or are filtered out";
    }
    if (claims.isEmpty()) {
      return null;
    }
    // A lookalike would take the place of its member, which only a mirror may ask for.
    if (claims.stream()
        .filter(claim -> !context.is(JobSpec.Kind.MIRROR) || claim.was().moved())
        .anyMatch(
            claim ->
                claim.isFromElsewhere() && (claim.verdict().differs() || output.proof() != null))) {
      return "it was made from another source";
    }
    if (claims.stream().anyMatch(claim -> claim.verdict() == MergeAudit.Finding.UNREADABLE)) {
      return "one of its inputs has failed";
    }
    if (context.job().existing() == Existing.KEEP) {
      return "--no-clobber is given";
    }
    if (!context.job().preserve().isEmpty()) {
      return "--preserve is given";
    }
    return context.merging() == null && !context.is(JobSpec.Kind.MIRROR)
        ? "neither --compact nor --group-by is given"
        : null;
  }

  private void keep(
      MergedFiles.Output output, List<MergeAudit.Claim> claims, @Nullable String bar) {
    List<MergeAudit.Claim> same =
        claims.stream().filter(claim -> claim.verdict() == MergeAudit.Finding.SAME).toList();
    Verification how = Objects.requireNonNull(output.proof());
    for (MergeAudit.Claim claim : claims) {
      if (claim.verdict().differs() && context.job().existing() == Existing.KEEP) {
        catalog.report(Action.KEPT, claim.file(), output.name(), Verification.NONE, null);
      } else if (claim.verdict().differs()) {
        fail(
            List.of(claim),
            output,
            "has "
                + (claim.verdict() == MergeAudit.Finding.GROWN ? "grown" : "changed")
                + " since it was merged into %s. That is not made anew, since "
                + bar
                + ". To add the whole file as a new one, rename it; what was merged of it is then in the target twice.");
      }
    }
    // While all the inputs are there, a later run can still make the file anew.
    if (context.is(JobSpec.Kind.MOVE) && same.size() < claims.size() && output.roster() != null) {
      same.forEach(claim -> catalog.report(Action.SKIPPED, claim.file(), output.name(), how, null));
      return;
    }
    try {
      update(output, same);
    } catch (StoreException e) {
      same.forEach(claim -> catalog.fail(claim.file(), e));
      return;
    }
    for (MergeAudit.Claim claim : same) {
      outputs.holds(
          Action.SKIPPED,
          claim.file(),
          output.name(),
          output.file().entry(),
          how,
          claim.content().checksum());
    }
  }

  /** Notes a move before it deletes anything, and new versions so that they are not read again. */
  private void update(MergedFiles.Output output, List<MergeAudit.Claim> same)
      throws StoreException {
    Map<String, MergeRecord.Source> news = new HashMap<>();
    for (MergeAudit.Claim claim : same) {
      MergeRecord.Source now =
          MergeRecord.Source.of(claim.file(), claim.leaves() || claim.was().moved());
      if (!now.equals(claim.was()) && !claim.mayBeAnother()) {
        news.put(claim.file().name(), now);
      }
    }
    if (!news.isEmpty() && !context.job().dryRun() && !output.isAbove()) {
      records.rewrite(output.record(), news);
    }
  }

  private void fail(List<MergeAudit.Claim> claims, MergedFiles.Output output, String reason) {
    String told = reason.replace("%s", output.file().uri());
    for (MergeAudit.Claim claim : claims) {
      catalog.fail(claim.file(), StoreException.conflict(claim.file().uri(), told));
    }
  }
}
