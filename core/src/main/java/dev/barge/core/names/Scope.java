package dev.barge.core.names;

import dev.barge.store.Names;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The names that one pass is about. They are relative to the target, and the job's filter applies
 * to them too.
 */
public final class Scope {
  public static final Scope ALL = new Scope(Selection.ALL, KeyRange.ALL);

  private final Selection selection;
  private final KeyRange bounds;

  private Scope(Selection selection, KeyRange bounds) {
    this.selection = selection;
    this.bounds = bounds;
  }

  /**
   * These files, and these directories with all that is in them. One that does not exist is no
   * error. A commit marker stands for its directory.
   */
  public static Scope names(Collection<String> names) {
    String first = names.stream().min(Names::compare).orElse("");
    String end =
        names.stream().map(name -> KeyRange.startingWith(name).to()).max(Names::compare).orElse("");
    return new Scope(NameList.of(names), new KeyRange(first, end));
  }

  /**
   * The names from one, and before another, in unsigned UTF-8 order. A copy leaves out the commit
   * markers and logs of a directory that the range cuts through: name them in a last pass.
   *
   * @param to null for all that follow
   */
  public static Scope range(String from, @Nullable String to) {
    KeyRange range = new KeyRange(from, to == null ? KeyRange.ALL.to() : to);
    return new Scope(range, range);
  }

  public Selection selection() {
    return selection;
  }

  /** A range that holds all of the names. */
  public KeyRange bounds() {
    return bounds;
  }

  public boolean isAll() {
    return selection == Selection.ALL;
  }

  public boolean isRange() {
    return selection instanceof KeyRange;
  }
}
