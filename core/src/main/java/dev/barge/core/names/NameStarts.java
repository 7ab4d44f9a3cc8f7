package dev.barge.core.names;

import dev.barge.store.Names;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The names that start with one of some texts. */
public final class NameStarts implements Selection {
  /** None starts with another, so the only one that a name can start with sorts just before it. */
  private final NavigableSet<String> starts = new TreeSet<>();

  public NameStarts(List<String> texts) {
    for (String text : new TreeSet<>(texts)) {
      if (!selects(text)) {
        starts.add(text);
      }
    }
  }

  @Override
  public boolean selects(String name) {
    String before = starts.floor(name);
    return before != null && name.startsWith(before);
  }

  @Override
  public boolean mayContain(String directory) {
    String after = starts.ceiling(directory);
    return selects(directory) || (after != null && after.startsWith(directory));
  }

  @Override
  public boolean covers(String directory) {
    return selects(directory);
  }

  @Override
  public String prefix() {
    return starts.isEmpty() ? "" : Names.commonPrefix(starts.first(), starts.last());
  }
}
