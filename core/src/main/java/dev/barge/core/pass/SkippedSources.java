package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Coverage;
import dev.barge.core.placement.Placement;
import dev.barge.core.state.Ledger;
import dev.barge.store.Attribute;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Hears of the source items that a job passes over, and tells the user of unexpected ones. */
final class SkippedSources {
  private final PassContext context;
  private final Ledger ledger;
  private final String directory;
  private final boolean anyUnfinished;
  private final Set<String> uploads = new HashSet<>();
  private final Coverage coverage;
  private boolean told;
  private boolean toldOfTemporary;

  SkippedSources(PassContext context, Ledger ledger, Coverage coverage, String directory) {
    this.coverage = coverage;
    this.context = context;
    this.ledger = ledger;
    this.directory = directory;
    this.anyUnfinished =
        !ledger.failures().first(1).isEmpty() || !ledger.journal().uploads().all().isEmpty();
  }

  /** What earlier jobs left undone for this item is still to do. */
  void passedOver(Item item) {
    if (anyUnfinished) {
      ledger.failures().keep(item.name());
      if (ledger.journal().uploads().at(directory + item.name()) != null) {
        uploads.add(directory + item.name());
      }
    }
    if (!told && context.job.kind() == JobSpec.Kind.MOVE && Coverage.isStoresOwn(item)) {
      told = true;
      context.notice(
          item.uri()
              + " is not moved, nor is any other trash or store's own directory. To move what is in one, name it as the only source.");
    } else if (!toldOfTemporary && coverage.isTemporary(item) && !Coverage.isStoresOwn(item)) {
      toldOfTemporary = true;
      context.notice(
          item.uri()
              + " is not moved, nor is anything else that --skip-temporary names, since a job may still be writing it.");
    }
  }

  /** Says which attributes go for good with the sources of a move. */
  void tellWhatMoveLoses(Placement placement) {
    JobSpec job = context.job;
    boolean toBucket = !placement.target().traits().realDirectories();
    Set<Attribute> unkept = EnumSet.noneOf(Attribute.class);
    Set<String> lost = new LinkedHashSet<>();
    for (Tree source : placement.sources()) {
      if (source.store().traits().realDirectories()) {
        unkept.addAll(source.store().traits().preservable());
      } else {
        lost.add(
            toBucket && job.transforms().merging() == null
                ? "objects' ACLs, storage classes and retention"
                : "objects' headers, metadata, tags and ACLs");
      }
    }
    unkept.removeAll(RawCopies.preserved(job, placement));
    unkept.removeAll(Set.of(Attribute.TIMES, Attribute.MODE, Attribute.CHECKSUM));
    if (!unkept.isEmpty()) {
      lost.add(
          Attribute.labels(unkept)
              + (job.transforms().merging() == null ? " (see --preserve)" : ""));
    }
    if (!lost.isEmpty()) {
      context.notice("Not moved with the files: " + String.join("; ", lost) + ".");
    }
  }

  boolean hasUploadTo(String path) {
    return uploads.contains(path);
  }
}
