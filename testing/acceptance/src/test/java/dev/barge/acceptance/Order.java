package dev.barge.acceptance;

import dev.barge.acceptance.Estate.Place;
import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.transfer.Existing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A command line for two trees of an {@link Estate}.
 *
 * @param machine which state directory it has
 * @param below the directory of both trees that it names; empty for all of them
 */
record Order(int machine, Verb verb, Option option, int from, int to, String below) {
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

  List<String> words(Estate estate) {
    List<String> words = new ArrayList<>(List.of(word(verb)));
    if (option != Option.NONE) {
      words.add("--" + word(option) + (option == Option.BACKUP_DIR ? "=" + backups(estate) : ""));
    }
    words.addAll(List.of(uri(estate, from), uri(estate, to)));
    return words;
  }

  /** The same through the API, which lets a test hear of each file. */
  JobBuilder job(Estate estate) {
    JobBuilder job =
        switch (verb) {
          case CP -> Job.copy(List.of(uri(estate, from)), uri(estate, to));
          case MIRROR -> Job.mirror(uri(estate, from), uri(estate, to));
          case MV -> Job.move(List.of(uri(estate, from)), uri(estate, to));
        };
    return switch (option) {
      case NONE -> job;
      case OVERWRITE -> job.existing(Existing.OVERWRITE);
      case REPLACE_CONFLICTS -> job.replaceConflicts(true);
      case BACKUP_DIR -> job.backupDirectory(backups(estate));
      case NO_CLOBBER -> job.existing(Existing.KEEP);
      case IMMUTABLE -> job.existing(Existing.IMMUTABLE);
    };
  }

  private String uri(Estate estate, int tree) {
    return estate.trees.get(tree).uri() + below;
  }

  private String backups(Estate estate) {
    return estate.trees.get(to).site.uri(Estate.BACKUPS);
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
