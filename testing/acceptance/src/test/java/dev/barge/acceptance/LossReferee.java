package dev.barge.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.Estate.Content;
import dev.barge.acceptance.Estate.Place;
import dev.barge.acceptance.Order.Option;
import dev.barge.acceptance.Order.Verb;
import dev.barge.acceptance.Turn.File;
import java.util.Map;
import java.util.Set;

/** Judges a turn by the trees before and after it, and by what its command lines ask. */
record LossReferee(History history, Turn turn, Map<Place, Content> after) {
  /** No content is gone which no command line asked to be gone. */
  void checkNothingIsLost() {
    for (File file : turn.files()) {
      if (file.content().sound() && !after.containsValue(file.content()) && !mayGo(file)) {
        throw new AssertionError(
            "LOST: %s of %s is nowhere now, and no command asked for that."
                .formatted(file.content(), file.place()));
      }
    }
  }

  /** A move asks for no loss in its source. It only hands the content on to its target. */
  private boolean mayGo(File file) {
    if (turn.destroyed.contains(file)) {
      return true;
    }
    for (Order order : turn.orders) {
      if (asksToLose(order, file, false)) {
        return true;
      }
      for (Order move : turn.orders) {
        if (move.verb() == Verb.MV && !move.equals(order) && move.reads(file.place())) {
          // While a move is going, no other job may delete the copies that it relies on.
          boolean reliedOn = turn.nested && move.equals(turn.orders.get(0));
          if (asksToLose(order, new File(move.target(file.place()), file.content()), reliedOn)) {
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
  private boolean asksToLose(Order order, File file, boolean reliedOn) {
    Place place = file.place();
    Content content = file.content();
    if (!order.writes(place) || (turn.late.contains(file) && order.equals(turn.orders.get(0)))) {
      return false;
    }
    boolean moved = history.wasMoved(order, place, content);
    boolean deletes =
        order.verb() == Verb.MIRROR
            && turn.mayLack(order, order.source(place))
            && !moved
            && !reliedOn;
    Set<Content> sources = turn.contentsAt(order.source(place));
    boolean differs = sources.stream().anyMatch(source -> source.number() != content.number());
    boolean replaces =
        switch (order.verb()) {
          case CP -> !history.wasChangedSinceVerified(order, place, content);
          case MIRROR -> true;
          case MV -> history.mayBeEarlierCopy(order, place, content);
        };
    return switch (order.option()) {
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
    Order order = turn.orders.get(0);
    boolean allDue = true;
    for (Map.Entry<Place, Content> file : turn.before.entrySet()) {
      if (order.reads(file.getKey())) {
        allDue &= checkArrival(order, file.getKey(), file.getValue(), succeeded);
      }
    }
    for (Place place : turn.before.keySet()) {
      if (order.verb() == Verb.MIRROR
          && order.writes(place)
          && !turn.before.containsKey(order.source(place))) {
        allDue &= turn.before.get(place).sound() || order.option() != Option.BACKUP_DIR;
        if (succeeded && !history.mayHaveMoved(order, place)) {
          assertThat(after.get(place)).as("UNDONE: %s, which only the target had", place).isNull();
        }
      }
    }
    assertThat(succeeded || !allDue).as("UNDONE: success, with nothing to refuse").isTrue();
  }

  /** Returns whether the file had to arrive. */
  private boolean checkArrival(Order order, Place source, Content content, boolean succeeded) {
    Place target = order.target(source);
    Content old = turn.before.get(target);
    if (old != null && order.option() == Option.NO_CLOBBER) {
      assertThat(after.get(target)).as("%s, which was to be kept", target).isEqualTo(old);
      return true;
    }
    // A stored checksum hides rot from all but a move, which must read.
    boolean rot = !content.sound() || (old != null && !old.sound());
    boolean due = !rot && (old == null || old.equals(content) || mustReplace(order, target, old));
    if (due || (succeeded && content.sound() && (!rot || order.verb() == Verb.MV))) {
      assertThat(after.get(target)).as("UNDONE: the copy %s", target).isEqualTo(content);
      assertThat(after.get(source))
          .as("UNDONE: the source %s", source)
          .isEqualTo(order.verb() == Verb.MV ? null : content);
    }
    return due;
  }

  private boolean mustReplace(Order order, Place target, Content old) {
    return switch (order.option()) {
      case OVERWRITE, REPLACE_CONFLICTS, BACKUP_DIR -> true;
      case NO_CLOBBER, IMMUTABLE -> false;
      case NONE ->
          order.verb() != Verb.MV
              && !history.mayHaveMoved(order, target)
              && (order.verb() == Verb.MIRROR
                  || history.isNewPair(order)
                  || history.isAsVerified(order, target, old));
    };
  }
}
