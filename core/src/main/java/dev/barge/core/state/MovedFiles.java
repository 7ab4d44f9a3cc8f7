package dev.barge.core.state;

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
      copies.keySet().forEach(name -> ledger.files().set(name, Known.Standing.MOVED));
      ledger.commit();
      notes.addMoved(copies.values());
    }
    return added;
  }

  /** These sources were not deleted after all. */
  public void takeBack(Map<String, String> copies) throws StoreException {
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      ledger.files().set(copy.getKey(), Known.Standing.CURRENT);
      notes.forgetMoved(copy.getValue());
    }
  }

  /** {@code known} is the ledger's row under the file's name. */
  public boolean holds(String path, @Nullable Known known) throws StoreException {
    return (known != null && known.standing() == Known.Standing.MOVED) || notes.wasMoved(path);
  }
}
