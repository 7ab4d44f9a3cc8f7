package dev.barge.core.names;

import dev.barge.store.Names;
import java.util.List;

/**
 * The names from one up to another, in unsigned UTF-8 order.
 *
 * @param to the first name that is not in the range
 */
public record KeyRange(String from, String to) implements Selection {
  /** Sorts after whatever else can follow the start of a name. */
  private static final String LAST = Character.toString(Character.MAX_CODE_POINT).repeat(2);

  public static final KeyRange ALL = startingWith("");

  public static KeyRange startingWith(String prefix) {
    return new KeyRange(prefix, prefix + LAST);
  }

  public boolean contains(String name) {
    return Names.compare(from, name) <= 0 && Names.compare(name, to) < 0;
  }

  public boolean overlaps(KeyRange other) {
    return Names.compare(from, other.to) < 0 && Names.compare(other.from, to) < 0;
  }

  /** A directory that the range cuts through is only on the way, or it would seem to be empty. */
  @Override
  public boolean selects(String name) {
    return (name.isEmpty() || name.endsWith("/")) ? covers(name) : contains(name);
  }

  @Override
  public boolean mayContain(String directory) {
    return overlaps(startingWith(directory));
  }

  @Override
  public boolean covers(String directory) {
    return contains(directory) && Names.compare(directory + LAST, to) <= 0;
  }

  @Override
  public String prefix() {
    return Names.compare(from, to) < 0 ? new NameStarts(List.of(from, to)).prefix() : "";
  }
}
