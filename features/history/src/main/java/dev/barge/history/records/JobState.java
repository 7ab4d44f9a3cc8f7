package dev.barge.history.records;

import java.util.Locale;

/** Where a job stands. */
public enum JobState {
  RUNNING,
  DONE,
  FAILED,
  INTERRUPTED,
  /** Its record says that it runs, but its process is gone. */
  KILLED,
  ABANDONED;

  /** As users see it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isUnfinished() {
    return this == RUNNING || this == INTERRUPTED || this == KILLED;
  }
}
