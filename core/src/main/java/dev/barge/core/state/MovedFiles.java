package dev.barge.core.state;

import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The copies whose sources a move has deleted. The notes on the target tell the jobs of every pair,
 * and the ledger tells this pair's even if the notes are lost.
 */
public record MovedFiles(Ledger ledger, TargetNotes notes) {
  /**
   * Call it before the sources are deleted. The map has each copy's path by its source's name.
   *
   * @return the names that may be taken back, since no earlier move relies on their copies
   */
  public Set<String> add(Map<String, String> copies) throws StoreException {
    Set<String> added = new HashSet<>();
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      if (!notes.wasMoved(copy.getValue())) {
        added.add(copy.getKey());
      }
    }
    if (!copies.isEmpty()) {
      copies.keySet().forEach(name -> ledger.index().set(name, IndexRow.Status.MOVED));
      ledger.index().commit();
      notes.addMoved(copies.values());
    }
    return added;
  }

  /**
   * The source was not deleted after all. If its writer has replaced it meanwhile, the new file
   * counts as the same source, so that the next run can finish the move.
   */
  public void takeBack(String name, String path, Entry listed, Entry now) throws StoreException {
    IndexRow known = ledger.index().at(name);
    if (known != null) {
      ledger
          .index()
          .put(
              name,
              listed.version().equals(now.version())
                  ? known.with(IndexRow.Status.CURRENT)
                  : IndexRow.doubtful(
                      known.sourceVersion().equals(listed.version())
                          ? now.version()
                          : known.sourceVersion(),
                      known.transform(),
                      known.targetVersion()));
    }
    notes.forgetMoved(path);
  }

  public boolean holdsAt(String name, String path) throws StoreException {
    return holds(path, ledger.index().at(name));
  }

  /** {@code known} is the ledger's row under the file's name. */
  public boolean holds(String path, @Nullable IndexRow known) throws StoreException {
    return (known != null && known.status() == IndexRow.Status.MOVED) || notes.wasMoved(path);
  }
}
