package dev.barge.acceptance.random;

import dev.barge.acceptance.random.TrackedTrees.Place;
import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.transfer.Existing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A command line for two trees of an {@link TrackedTrees}.
 *
 * @param machine which state directory it has
 * @param below the directory of both trees that it names; empty for all of them
 */
record JobSpec(int machine, Verb verb, Option option, int from, int to, String below) {
  enum Verb {
    CP,
    MIRROR,
    MV
  }

  enum Option {
    NONE,
    OVERWRITE,
    REPLACE_CONFLICTS,
    BACKUP_DIR,
    NO_CLOBBER,
    IMMUTABLE
  }

  /** What a ledger is kept for. */
  record Pair(int machine, int from, int to, String below) {}

  Pair pair() {
    return new Pair(machine, from, to, below);
  }

  Place source(Place place) {
    return new Place(from, place.name());
  }

  Place target(Place place) {
    return new Place(to, place.name());
  }

  boolean reads(Place place) {
    return place.tree() == from && covers(place);
  }

  boolean writes(Place place) {
    return place.tree() == to && covers(place);
  }

  private boolean covers(Place place) {
    return !place.isBackup() && place.name().startsWith(below);
  }

  List<String> words(TrackedTrees tracked) {
    List<String> words = new ArrayList<>(List.of(word(verb)));
    if (option != Option.NONE) {
      words.add("--" + word(option) + (option == Option.BACKUP_DIR ? "=" + backups(tracked) : ""));
    }
    words.addAll(List.of(uri(tracked, from), uri(tracked, to)));
    return words;
  }

  /** The same through the API, which lets a test hear of each file. */
  JobBuilder job(TrackedTrees tracked) {
    JobBuilder job =
        switch (verb) {
          case CP -> Job.copy(List.of(uri(tracked, from)), uri(tracked, to));
          case MIRROR -> Job.mirror(uri(tracked, from), uri(tracked, to));
          case MV -> Job.move(List.of(uri(tracked, from)), uri(tracked, to));
        };
    return switch (option) {
      case NONE -> job;
      case OVERWRITE -> job.existing(Existing.OVERWRITE);
      case REPLACE_CONFLICTS -> job.replaceConflicts(true);
      case BACKUP_DIR -> job.backupDirectory(backups(tracked));
      case NO_CLOBBER -> job.existing(Existing.KEEP);
      case IMMUTABLE -> job.existing(Existing.IMMUTABLE);
    };
  }

  private String uri(TrackedTrees tracked, int tree) {
    return tracked.trees.get(tree).uri() + below;
  }

  private String backups(TrackedTrees tracked) {
    return tracked.trees.get(to).site.uri(TrackedTrees.BACKUPS);
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public String toString() {
    return "%s%s %s %s on machine %d"
        .formatted(
            word(verb),
            option == Option.NONE ? "" : " --" + word(option),
            new Place(from, below),
            new Place(to, below),
            machine);
  }
}
