package dev.barge.core.lock;

import java.util.Locale;

/** What a job does in the directory that it locks. */
public enum Role {
  /** It deletes its sources, and relies on the copies here. */
  MOVE("is moving files into it"),
  /** It deletes files here. */
  MIRROR("is mirroring to it"),
  /** It merges files here, or goes by the records of merged ones. */
  MERGE("is merging into it");

  private final String activity;

  Role(String activity) {
    this.activity = activity;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether two jobs with these roles cannot share a target. */
  boolean excludes(Role other) {
    return switch (this) {
      case MOVE -> other == MIRROR;
      case MIRROR -> other == MOVE;
      case MERGE -> other == MERGE;
    };
  }

  /** Why a job that has met a lock with this role cannot go on. */
  String objection() {
    return "another run "
        + activity
        + (this == MERGE
            ? ", and two at once could double records."
            : ", and one of the two could delete files that the other relies on.")
        + " Wait for it, or stop it.";
  }
}
