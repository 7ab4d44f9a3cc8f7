package dev.barge.core.escape;

import dev.barge.core.snapshot.SnapshotOptions.Changes;
import dev.barge.store.Location;
import dev.barge.store.Snapshots;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The snapshots of a directory in an {@link EscapedStore}. */
record EscapedSnapshots(Escapes escapes, String directory, Snapshots under) implements Snapshots {
  @Override
  public String root() {
    return escapes.original(under.root());
  }

  @Override
  public Map<String, Long> list() throws StoreException {
    return under.list();
  }

  @Override
  public void create(String name) throws StoreException {
    under.create(name);
  }

  @Override
  public void delete(String name) throws StoreException {
    under.delete(name);
  }

  @Override
  public Location view(Location live, String name) {
    return under.view(live, name);
  }

  @Override
  public OptionalLong bytes(String name) throws StoreException {
    return under.bytes(name);
  }

  @Override
  public Changes changes(String from, String to) {
    Changes changes = under.changes(from, to);
    return () -> {
      List<Change> page = changes.nextPage();
      return page == null ? null : page.stream().map(this::original).toList();
    };
  }

  private Change original(Change change) {
    String path = escapes.original(escapes.stored(directory) + change.name());
    return new Change(path.substring(directory.length()), change.withContents());
  }
}
