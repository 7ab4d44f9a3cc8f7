package dev.barge.core.plan;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.compare.CompareMode;
import dev.barge.core.escape.EscapedStore;
import dev.barge.core.escape.Escapes;
import dev.barge.core.list.Item;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies what is missing or different, and deletes nothing. */
public class CopyPolicy implements Policy {
  private final CopyRules rules;
  private final Store target;

  public CopyPolicy(CopyRules rules) {
    this.rules = rules;
    this.target = rules.target();
  }

  @Override
  public Step file(FileMatch match) {
    StoreException problem = problemWith(match);
    Entry copy = match.target();
    if (problem != null) {
      return new Step.Fail(match.source(), problem);
    }
    if (match.marksDirectory(target)) {
      return new Step.MarkDirectory(match);
    }
    if (copy == null || rules.existing() == Existing.OVERWRITE) {
      return new Step.Copy(match);
    }
    if (match.isUnchanged()) {
      return unchanged(match);
    }
    if (rules.existing() == Existing.KEEP) {
      return new Step.Keep(match);
    }
    // Ciphertext never passes, since its key would be set on bytes that nobody has compared.
    if (rules.existing().passes(match.source().entry(), copy)
        && !match.suspect()
        && !target.traits().has(Flag.CIPHERTEXT)) {
      return new Step.Refresh(match, /* proven= */ false);
    }
    return mayBeEqual(match) ? new Step.Compare(match, mode(match)) : new Step.Copy(match);
  }

  /** The index vouches for the content, but perhaps not for the attributes. */
  Step unchanged(FileMatch match) {
    IndexRow row = Objects.requireNonNull(match.row());
    FileAttributes preserved = rules.attributesOf(match.source());
    boolean asNoted =
        row.status() == IndexRow.Status.CURRENT
            && rules.trustsNoteOn(match)
            && (preserved == null
                || preserved.areListedAsNoted(
                    row.attributes(), Objects.requireNonNull(match.target())));
    return asNoted ? new Step.Skip(match) : new Step.Refresh(match, /* proven= */ true);
  }

  private boolean mayBeEqual(FileMatch match) {
    if (!match.hasFittingSize() || match.transform() != null) {
      return match.hasFittingSize();
    }
    if (rules.existing() == Existing.IMMUTABLE) {
      return !match.suspect();
    }
    Conflicts conflicts = new Conflicts(rules, match);
    if (match.suspect()) {
      return conflicts.objection() != null;
    }
    // A change of attributes alone can make a new version.
    return !conflicts.isPlainlyStale()
        || (rules.existing() == Existing.UPDATE && rules.preservation() != null);
  }

  CompareMode mode(FileMatch match) {
    if (rules.readsEarlierCopies() || match.suspect()) {
      return CompareMode.READING_COPY;
    }
    return !match.isUnchanged() && (match.row() != null || rules.movesSources())
        ? CompareMode.SUSPICIOUS
        : CompareMode.USUAL;
  }

  /** Why the file cannot be put under its name, or null. */
  private @Nullable StoreException problemWith(FileMatch match) {
    Item source = match.source();
    String name = source.name();
    StoreException blocked = blockedBy(match.obstacle());
    if (match.marksDirectory(target)) {
      return !source.isFolderMarker()
          ? null
          : blocked != null ? blocked : illegalName(source, source.markedDirectory());
    }
    // What is in the way of its directory is told first, and a directory of its own name last.
    if (blocked != null
        && !Objects.requireNonNull(match.obstacle())
            .path()
            .equals(rules.directory() + name + "/")) {
      return blocked;
    }
    StoreException illegal = illegalName(source, name);
    Item collision = match.collision();
    Entry existing = match.target();
    if (illegal == null && collision != null) {
      return StoreException.conflict(
          source.uri(),
          collision.uri()
              + " needs this name for a directory, and a file system cannot have both. Rename one.");
    }
    if (illegal == null && existing != null && existing.problem() != null) {
      return StoreException.conflict(
          target.uri(rules.directory() + name),
          "is a link or special file, and is not replaced. Move it away.");
    }
    return illegal != null ? illegal : blocked;
  }

  private @Nullable StoreException blockedBy(@Nullable Obstacle obstacle) {
    return obstacle == null || (obstacle.removable() && deletesInTarget())
        ? null
        : obstacle.reason();
  }

  private @Nullable StoreException illegalName(Item item, String name) {
    String directory = rules.directory();
    // No escape stands for the slash at the end of an object's key, which a file would lose.
    boolean endsInSlash = item.entry().isFile() && item.entry().path().endsWith("/");
    String problem =
        endsInSlash
            ? EscapedStore.problemAsStored(target, directory, name)
            : target.nameProblem(directory, name);
    if (problem == null) {
      return null;
    }
    boolean escapes =
        !endsInSlash && new Escapes(target::nameProblem).problem(directory, name) == null;
    return StoreException.invalid(
        item.uri(),
        "the target cannot keep this name: %s%s, or --exclude it."
            .formatted(problem, escapes ? ". Add --escape-names, rename it" : ". Rename it"));
  }

  @Override
  public Step directory(DirectoryMatch match) {
    boolean inBucket = !target.traits().realDirectories();
    boolean exists =
        match.target() != null
            && !(match.targetMayVanish() && (deletesInTarget() || rules.marksDirectories()));
    // Only a marker can bring a private directory back from a bucket as private.
    boolean needsMarker = inBucket && match.access().turnsPrivate();
    Item source = match.source();
    if (source == null || match.name().isEmpty()) {
      boolean now = match.marker() != null || (source != null && (match.empty() || needsMarker));
      return new Step.EnterDirectory(
          match, exists, now ? Step.Creation.NOW : Step.Creation.ON_DEMAND, null);
    }
    // A bucket may have the key "/" though it has none that is empty.
    StoreException illegal =
        match.name().equals("/") && illegalName(source, "/") == null
            ? null
            : illegalName(source, Names.withoutSlash(match.name()));
    StoreException blocked = blockedBy(match.obstacle());
    boolean now =
        illegal != null
            || (blocked == null && (needsMarker || (inBucket && rules.marksDirectories())));
    return new Step.EnterDirectory(
        match,
        exists,
        !source.selected()
            ? Step.Creation.ON_DEMAND
            : now ? Step.Creation.NOW : Step.Creation.IF_UNUSED,
        illegal != null ? illegal : blocked);
  }

  @Override
  public Step onlyInTarget(Item item) {
    return deletesInTarget() ? new Step.Delete(item) : new Step.Leave(item);
  }

  boolean deletesInTarget() {
    return false;
  }
}
