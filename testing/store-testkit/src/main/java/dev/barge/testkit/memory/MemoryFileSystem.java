package dev.barge.testkit.memory;

import dev.barge.store.Appending;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Names;
import dev.barge.store.Payload;
import dev.barge.store.Renaming;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store as a file system. */
final class MemoryFileSystem extends MemoryStore implements Renaming, Appending, FileIds {
  MemoryFileSystem(MemorySite site, RequestGate gate) {
    super(site, gate);
  }

  @Override
  public String resolve(String typedPath) {
    return Names.normalized(typedPath);
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return Names.fileSystemProblem(Names.withoutSlash(name));
  }

  @Override
  public boolean rename(String from, String to) throws StoreException {
    change(
        Operation.RENAME,
        from,
        () -> {
          Entry moved = files.stat(from);
          if (moved == null) {
            throw StoreException.vanished(uri(from));
          }
          files.requireDirectory(Names.parent(to));
          if (files.stat(to) != null) {
            throw StoreException.preconditionFailed(uri(to));
          }
          String old = moved.path();
          String name = moved.isFile() ? to : Names.asDirectory(to);
          for (String path : List.copyOf(files.nodes.tailMap(old).keySet())) {
            if (moved.isFile() ? !path.equals(old) : !path.startsWith(old)) {
              break;
            }
            files.nodes.put(name + path.substring(old.length()), files.nodes.remove(path));
          }
        });
    return true;
  }

  @Override
  public boolean renamesTrees(String path) {
    return true;
  }

  @Override
  public boolean canAppendTo(Entry file) {
    return true;
  }

  @Override
  public void append(Entry file, Payload tail, boolean durable) throws StoreException {
    byte[] added = bytesOf(file.path(), tail);
    change(
        Operation.APPEND,
        file.path(),
        () -> {
          Node old = files.listed(file);
          byte[] bytes =
              ByteBuffer.allocate(old.bytes().length + added.length)
                  .put(old.bytes())
                  .put(added)
                  .array();
          files.nodes.put(
              file.path(), Node.of(old.id(), files.nextNumber(), bytes, old.attributes()));
        });
  }

  @Override
  public boolean isSameFile(String earlierVersion, Entry file) {
    return file.version().startsWith(earlierVersion.substring(0, earlierVersion.indexOf(':') + 1));
  }
}
