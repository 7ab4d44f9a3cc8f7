package dev.barge.core.names;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What two selections both select. At most one of them has required names. */
record Intersection(Selection first, Selection second) implements Selection {
  @Override
  public boolean selects(String name) {
    return first.selects(name) && second.selects(name);
  }

  @Override
  public boolean mayContain(String directory) {
    return first.mayContain(directory) && second.mayContain(directory);
  }

  @Override
  public boolean topLevelOnly() {
    return first.topLevelOnly() || second.topLevelOnly();
  }

  @Override
  public @Nullable NameList bound() {
    NameList one = first.bound();
    NameList other = second.bound();
    return one == null || (other != null && other.size() < one.size()) ? other : one;
  }

  @Override
  public List<String> required() {
    return first.required().isEmpty() ? second.required() : first.required();
  }

  @Override
  public String prefix() {
    return first.prefix().length() < second.prefix().length() ? second.prefix() : first.prefix();
  }
}
