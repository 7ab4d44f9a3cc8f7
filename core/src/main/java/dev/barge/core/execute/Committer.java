package dev.barge.core.execute;

import dev.barge.core.list.Lister;
import dev.barge.core.placement.Placement;
import dev.barge.core.report.Outcome;
import dev.barge.core.state.Fact;
import dev.barge.core.write.Destination;
import dev.barge.store.StoreException;
import java.util.function.Consumer;

/**
 * Says where a pass writes, and makes the result visible. By default each file shows once it is
 * whole.
 */
public interface Committer {
  Committer DIRECT = new Committer() {};

  /** The directory in which a target is being built. */
  Fact<String> STAGING = Fact.text("STAGING");

  /** The same, from just before it gets the target's name until a job ends well. */
  Fact<String> COMMITTING = Fact.text("PUBLISHING");

  /** What the directory that a walk writes in is. */
  enum Phase {
    /** The target, which others read and may write. */
    DIRECT,
    /** A hidden one. All in it is the job's own, and it is made a mirror of the sources. */
    STAGING,
    /** The target, which was published whole, and must not change. */
    COMMITTED
  }

  default Phase phase() {
    return Phase.DIRECT;
  }

  /** The same sources, going where they are to be written for now. */
  default Placement redirect(Placement placement) throws StoreException {
    return placement;
  }

  /** Call it before the first write. Does nothing the second time. */
  default void begin(Destination destination, Lister lister) throws StoreException {}

  /** The outcome under the name that its file is to have. */
  default Outcome asCommitted(Outcome outcome) {
    return outcome;
  }

  /**
   * Ends {@link Phase#STAGING}. No transfer may be running, and every file must be verified.
   *
   * @param untidy whether work files may still be in the tree
   */
  default void commit(Destination destination, Lister lister, boolean untidy)
      throws StoreException {}

  /** Whether an earlier job committed the target, so that this one could delete nothing from it. */
  default boolean wasCommittedEarlier() {
    return false;
  }

  /** For a mirror, which must not end well with files that it could not delete. */
  default void requireNoSurplus(long files) throws StoreException {}

  /** For a pass that has ended: tells the user of any work that is not committed. */
  default void tellOfUncommitted(Consumer<String> notices) {}
}
