package dev.barge.core.attributes;

import dev.barge.core.list.Item;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;

/** Finds out what attributes a directory has, and what its copy is to have. */
public record DirectoryReader(TaskGroup tasks, Store target, Preservation preservation) {
  private static final int OWNER_ONLY = 0700;
  private static final int ALL_ENTER = 0011;

  /** Nothing, for a directory in a bucket that has no marker. */
  public Attributes read(Item source) throws StoreException {
    Entry entry = source.entry();
    if (!source.store().traits().realDirectories()) {
      return entry.path().isEmpty()
          ? Attributes.of(null)
          : ofMarker(() -> preservation.ofSource(source));
    }
    // The walk only passed through it, on the way to a name that it was given.
    Entry found = entry.access() == null ? tasks.stat(source.store(), entry.path()) : entry;
    if (found == null) {
      throw StoreException.vanished(source.uri());
    }
    return preservation.ofSource(new Item(source.name(), found, source.store()));
  }

  public Attributes inTarget(Entry listed) throws StoreException {
    return target.traits().realDirectories()
        ? preservation.inTarget(listed)
        : ofMarker(() -> preservation.inTarget(listed));
  }

  private static Attributes ofMarker(StoreCall<Attributes> request) throws StoreException {
    try {
      return request.run();
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.NOT_FOUND && e.kind() != StoreException.Kind.VANISHED) {
        throw e;
      }
      return Attributes.of(null);
    }
  }

  public Preserved wanted(Item source, Attributes read) throws StoreException {
    Preserved wanted = preservation.wanted(source, read);
    Integer mode = wanted.mode();
    Access listed = source.entry().access();
    if (mode != null
        && listed != null
        && target.traits().realDirectories()
        && (mode & 0777 & ~listed.mode()) != 0) {
      throw Attribute.MODE.cannotKeep(
          source.uri(),
          "it was more closed when it was listed, or is merged with a directory that is.");
    }
    return wanted;
  }

  /** What a directory must be closed to before files with exact modes go in it. */
  public Preserved shield(Item source) throws StoreException {
    Access listed = source.entry().access();
    Access access = listed != null ? listed : new Access(OWNER_ONLY, null);
    try {
      Attributes read = read(source);
      access = Access.both(read.access(), listed);
      Preserved wanted = wanted(source, read);
      // A file's ACL brings its mode with it, asked for or not.
      return !preservation.asked().contains(Attribute.MODE)
              && access != null
              && (access.mode() & ALL_ENTER) != ALL_ENTER
          ? wanted.withMode(access.mode())
          : wanted;
    } catch (StoreException e) {
      e.throwUnlessAnswer();
      // It will fail alone, in its turn, and must not lay open the files in it.
      return access == null ? Preserved.NONE : Preserved.NONE.withMode(access.modeInAnyGroup());
    }
  }
}
