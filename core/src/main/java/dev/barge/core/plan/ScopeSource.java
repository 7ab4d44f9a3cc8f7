package dev.barge.core.plan;

import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.Journal;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.List;

/** Says which names a pass looks at, and records what the next pass needs to go on. */
public interface ScopeSource extends AutoCloseable {
  /** What to read in place of the job's sources. */
  default List<Location> sources(List<Location> typed) throws StoreException {
    return typed;
  }

  /** The names to look at, which may be {@link Selection#ALL}. It may refuse the pass. */
  Selection narrow(Placement whole, TargetNotes notes) throws StoreException;

  /** Whether the whole job is done once those names are. */
  boolean completesJob();

  /** Whether the sources cannot change while the pass runs. */
  default boolean isFrozen() {
    return false;
  }

  /** Whether a file that passes the filters has been seen in the source. */
  default boolean sourceHasFiles() {
    return false;
  }

  /** Whether a source directory holds more than the narrowed listing shows. */
  default boolean holdsMore(String directory) throws StoreException {
    return false;
  }

  /**
   * The pass is accepted, and has not yet changed any file. Safe to repeat.
   *
   * @param transformsTree whether the target's files do not each have one source's name
   */
  default void begin(Journal journal, boolean transformsTree) throws StoreException {
    if (!"".equals(journal.get(Journal.BASELINE))) {
      journal.put(Journal.BASELINE, "", "");
    }
  }

  /** Called by workers. */
  default void saw(Outcome outcome) {}

  /** Every name has been tried, and those that are not done are among the journal's failures. */
  default void allTried() {}

  @Override
  default void close() {}
}
