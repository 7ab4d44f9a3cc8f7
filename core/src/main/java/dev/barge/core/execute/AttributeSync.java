package dev.barge.core.execute;

import dev.barge.core.attributes.ObjectProperties;
import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.plan.CopyRules;
import dev.barge.core.plan.FileMatch;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.IndexRow;
import dev.barge.core.write.Transform;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Tagging;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an equal copy in step with what every copy takes from its source unasked: its privacy, and
 * between buckets its {@link ObjectProperties}. These can change while the source's version stays.
 */
final class AttributeSync {
  private static final int NOT_THE_OWNER = 0077;

  private final TaskGroup tasks;
  private final CopyRules rules;
  private final FileMatch match;
  private final Item source;
  private final Store target;
  private final boolean writes;
  private @Nullable Details ofSource;
  private @Nullable Details ofCopy;
  private @Nullable Attributes sourceWithTags;
  private @Nullable Attributes copyWithTags;

  /** {@code writes} is false in a dry run, which has no new copy to look at. */
  AttributeSync(TaskGroup tasks, CopyRules rules, FileMatch match, boolean writes) {
    this.tasks = tasks;
    this.rules = rules;
    this.match = match;
    this.source = match.source();
    this.target = rules.target();
    this.writes = writes;
  }

  /** Those of the source's attributes that the copy is to have. */
  private Attributes forCopy(Attributes read) {
    Transform transform = match.transform();
    return rules
        .contentType()
        .overriding(transform == null ? read : transform.attributesFrom(read));
  }

  private boolean hasAcl() {
    return source.entry().hasAcl();
  }

  /** Takes what a comparison has already asked the stores. */
  void learn(Verdict verdict) {
    ofSource = source.store().traits().realDirectories() ? null : verdict.ofSource();
    ofCopy = verdict.ofCopy();
  }

  /** What the copy must have in place of its attributes, or null if they will do. */
  @Nullable Attributes correction(Entry copy) throws StoreException {
    IndexRow known = match.row();
    if (known != null
        && known.isOfTarget(copy)
        && rules.trustsNoteOn(match)
        && !mustLookAtNewCopy()) {
      return null;
    }
    if (isBetweenBuckets()) {
      // What the copy alone has may be its owner's, unless it is ours and the source has changed.
      boolean exact =
          rules.preservation() != null
              || (known != null && known.isOfTarget(copy) && wasPutAgain(known.defaultsNote()));
      Attributes has = ofCopy(copy);
      Attributes wanted =
          ObjectProperties.updated(has, keepable(), /* othersStay= */ !exact)
              .withAccess(closed(has.access()));
      return wanted.equals(has) ? null : wanted;
    }
    if (rules.preservation() != null && rules.preservation().asked().contains(Attribute.MODE)) {
      return null;
    }
    if (target.traits().realDirectories()) {
      Access closed = closed(copy.access());
      return Objects.equals(closed, copy.access()) || hasPreservedMode(copy)
          ? null
          : Attributes.of(closed);
    }
    if (closed(null) == null) {
      return null;
    }
    Attributes has = ofCopy(copy);
    Access closed = closed(has.access());
    // Another tool's object has no record of its source's mode, and is not rewritten for that.
    boolean isRecorded =
        known != null || has.preserved().has(Attribute.TIMES) || rules.movesSources();
    return !isRecorded || Objects.equals(closed, has.access()) ? null : has.withAccess(closed);
  }

  /** One request may give the time in whole seconds, and another to the millisecond. */
  private boolean wasPutAgain(String noted) {
    if (!noted.matches("\\d{1,18}")) {
      return false;
    }
    long then = Long.parseLong(noted);
    long now = source.entry().modifiedMillis();
    return (then % 1000 == 0 || now % 1000 == 0) ? then / 1000 != now / 1000 : then != now;
  }

  /** The copy's access, less what the source does not allow. */
  private @Nullable Access closed(@Nullable Access has) throws StoreException {
    boolean isListed = source.store().traits().realDirectories();
    Attributes own =
        isListed && !hasAcl() ? Attributes.of(source.entry().access()) : ofSource().attributes();
    Access allowed = behindGate(own.access());
    if (allowed == null || allowed.readableByAll()) {
      return has;
    }
    if (!target.traits().realDirectories()) {
      Access both = Objects.requireNonNull(Access.both(allowed, has));
      return has != null && (has.mode() & ~both.modeInAnyGroup() & NOT_THE_OWNER) == 0 ? has : both;
    }
    return has == null ? null : Access.both(has, allowed);
  }

  /** Whether an earlier {@code --preserve} gave the copy exactly its source's mode. */
  private boolean hasPreservedMode(Entry copy) throws StoreException {
    Access has = Objects.requireNonNull(copy.access());
    return source.store().traits().realDirectories()
        ? hasAcl() && copy.hasAcl() && has.equals(source.entry().access())
        : AttributeText.ofMode(has.mode())
            .equals(ofSource().attributes().preserved().get(Attribute.MODE));
  }

  private @Nullable Access behindGate(@Nullable Access access) {
    Access parentAccess = match.parentAccess();
    return access == null || parentAccess == null ? access : access.behind(parentAccess);
  }

  private boolean isBetweenBuckets() {
    return ObjectProperties.areCarried(source.store(), target);
  }

  /** The name has another file by now. */
  void forgetCopy() {
    ofCopy = null;
    copyWithTags = null;
  }

  /** Whether a correction would lose a header, metadata or a tag that someone set. */
  boolean wouldLose(Entry copy, Attributes corrected) throws StoreException {
    return isBetweenBuckets() && ObjectProperties.wouldLose(ofCopy(copy), corrected);
  }

  /** Whether it is worth two requests to be sure that a new copy has them all. */
  boolean mustLookAtNewCopy() {
    return isBetweenBuckets()
        && writes
        && (rules.movesSources() || rules.preservation() != null || match.suspect());
  }

  /** Looks at an object anew, once it should have these attributes. */
  boolean areKeptBy(Entry copy, Attributes wanted) throws StoreException {
    forgetCopy();
    Attributes has = ofCopy(copy);
    return ObjectProperties.lacking(wanted, has) == null
        && Objects.equals(closed(has.access()), has.access());
  }

  /** Fails if a move would lose, with the source, what the copy does not have. */
  void requireCarriedForMove(Entry copy) throws StoreException {
    if (!isBetweenBuckets() || !rules.movesSources() || !writes) {
      return;
    }

    String lacking = ObjectProperties.lacking(properties(), ofCopy(copy));
    if (lacking != null) {
      throw StoreException.conflict(
          source.uri(),
          "is copied but not deleted, since the target does not keep "
              + lacking
              + ". If that may be lost, use cp and delete the source yourself, or for tags add -D fs.barge.tags=false.");
    }
  }

  /** Those that a new copy is to have. */
  Map<String, String> tags() throws StoreException {
    return isBetweenBuckets() && Tagging.keepsTags(target) ? properties().tags() : Map.of();
  }

  private Attributes keepable() throws StoreException {
    return Tagging.keepsTags(target) ? properties() : forCopy(ofSource().attributes());
  }

  private Attributes properties() throws StoreException {
    if (sourceWithTags == null) {
      ObjectProperties.requireText(source.uri(), ofSource().attributes());
      sourceWithTags =
          forCopy(ObjectProperties.of(tasks, source.store(), source.entry(), ofSource()));
    }
    return sourceWithTags;
  }

  private Details ofSource() throws StoreException {
    if (ofSource == null) {
      ofSource = tasks.details(source.store(), source.entry());
    }
    return ofSource;
  }

  /** An object's attributes, with its tags. */
  Attributes ofCopy(Entry copy) throws StoreException {
    if (copyWithTags == null) {
      Details details = ofCopy != null ? ofCopy : tasks.details(target, copy);
      copyWithTags = ObjectProperties.of(tasks, target, copy, details);
    }
    return copyWithTags;
  }
}
