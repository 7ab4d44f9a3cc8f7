package dev.barge.core.list;

import org.jspecify.annotations.Nullable;

/** Where an earlier run found names. Only a guess at where a listing can be split. */
public interface SplitPoints {
  SplitPoints NONE = (name, distance) -> null;

  /** The name that came so many after this one, or null if fewer did. */
  @Nullable String after(String name, int distance);
}
