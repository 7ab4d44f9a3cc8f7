package dev.barge.acceptance.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.random.JobSpec.Option;
import dev.barge.acceptance.random.JobSpec.Verb;
import dev.barge.acceptance.random.Step.File;
import dev.barge.acceptance.random.TrackedTrees.Content;
import dev.barge.acceptance.random.TrackedTrees.Place;
import java.util.Map;
import java.util.Set;

/** Judges a step by the trees before and after it, and by what its command lines ask. */
record LossOracle(StateModel model, Step step, Map<Place, Content> after) {
  /** No content is gone which no command line asked to be gone. */
  void checkNothingIsLost() {
    for (File file : step.files()) {
      if (file.content().sound() && !after.containsValue(file.content()) && !mayGo(file)) {
        throw new AssertionError(
            "LOST: %s of %s is nowhere now, and no command asked for that."
                .formatted(file.content(), file.place()));
      }
    }
  }

  /** A move asks for no loss in its source. It only hands the content on to its target. */
  private boolean mayGo(File file) {
    if (step.destroyed.contains(file)) {
      return true;
    }
    for (JobSpec spec : step.specs) {
      if (asksToLose(spec, file, false)) {
        return true;
      }
      for (JobSpec move : step.specs) {
        if (move.verb() == Verb.MV && !move.equals(spec) && move.reads(file.place())) {
          // While a move is going, no other job may delete the copies that it relies on.
          boolean reliedOn = step.nested && move.equals(step.specs.get(0));
          if (asksToLose(spec, new File(move.target(file.place()), file.content()), reliedOn)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * All that a command asks to be gone. It is always in the target, and was there when the name was
   * listed. Of what a move put there, only the machine that has the move's state can know.
   */
  private boolean asksToLose(JobSpec spec, File file, boolean reliedOn) {
    Place place = file.place();
    Content content = file.content();
    if (!spec.writes(place) || (step.late.contains(file) && spec.equals(step.specs.get(0)))) {
      return false;
    }
    boolean moved = model.wasMoved(spec, place, content);
    boolean deletes =
        spec.verb() == Verb.MIRROR && step.mayLack(spec, spec.source(place)) && !moved && !reliedOn;
    Set<Content> sources = step.contentsAt(spec.source(place));
    boolean differs = sources.stream().anyMatch(source -> source.number() != content.number());
    boolean replaces =
        switch (spec.verb()) {
          case CP -> !model.wasChangedSinceVerified(spec, place, content);
          case MIRROR -> true;
          case MV -> model.mayBeEarlierCopy(spec, place, content);
        };
    return switch (spec.option()) {
      case NONE -> deletes || (differs && replaces && !moved);
      case REPLACE_CONFLICTS -> deletes || differs;
      // It sends even what it takes for equal, and a server copies its own rot.
      case OVERWRITE ->
          deletes || differs || sources.contains(new Content(content.number(), false));
      case BACKUP_DIR, NO_CLOBBER, IMMUTABLE -> false;
    };
  }

  /** A job that nothing disturbs does all that it has no reason to refuse, and tells the truth. */
  void checkWorkIsDone(boolean succeeded) {
    JobSpec spec = step.specs.get(0);
    boolean allDue = true;
    for (Map.Entry<Place, Content> file : step.before.entrySet()) {
      if (spec.reads(file.getKey())) {
        allDue &= checkArrival(spec, file.getKey(), file.getValue(), succeeded);
      }
    }
    for (Place place : step.before.keySet()) {
      if (spec.verb() == Verb.MIRROR
          && spec.writes(place)
          && !step.before.containsKey(spec.source(place))) {
        allDue &= step.before.get(place).sound() || spec.option() != Option.BACKUP_DIR;
        if (succeeded && !model.mayHaveMoved(spec, place)) {
          assertThat(after.get(place)).as("UNDONE: %s, which only the target had", place).isNull();
        }
      }
    }
    assertThat(succeeded || !allDue).as("UNDONE: success, with nothing to refuse").isTrue();
  }

  /** Returns whether the file had to arrive. */
  private boolean checkArrival(JobSpec spec, Place source, Content content, boolean succeeded) {
    Place target = spec.target(source);
    Content old = step.before.get(target);
    if (old != null && spec.option() == Option.NO_CLOBBER) {
      assertThat(after.get(target)).as("%s, which was to be kept", target).isEqualTo(old);
      return true;
    }
    // A stored checksum hides rot from all but a move, which must read.
    boolean rot = !content.sound() || (old != null && !old.sound());
    boolean due = !rot && (old == null || old.equals(content) || mustReplace(spec, target, old));
    if (due || (succeeded && content.sound() && (!rot || spec.verb() == Verb.MV))) {
      assertThat(after.get(target)).as("UNDONE: the copy %s", target).isEqualTo(content);
      assertThat(after.get(source))
          .as("UNDONE: the source %s", source)
          .isEqualTo(spec.verb() == Verb.MV ? null : content);
    }
    return due;
  }

  private boolean mustReplace(JobSpec spec, Place target, Content old) {
    return switch (spec.option()) {
      case OVERWRITE, REPLACE_CONFLICTS, BACKUP_DIR -> true;
      case NO_CLOBBER, IMMUTABLE -> false;
      case NONE ->
          spec.verb() != Verb.MV
              && !model.mayHaveMoved(spec, target)
              && (spec.verb() == Verb.MIRROR
                  || model.isNewPair(spec)
                  || model.isAsVerified(spec, target, old));
    };
  }
}
