package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.list.Item;
import dev.barge.core.list.Stores;
import dev.barge.core.read.RangeReader;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.Ledger;
import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import dev.barge.store.Verification;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes files that Barge keeps beside the data. */
public final class SmallFiles {
  private SmallFiles() {}

  /** Returns once the file is verified and durable. */
  public static void write(
      TaskGroup tasks, Store store, Producer.Companion file, @Nullable Access access, String owner)
      throws StoreException {
    Payload content = file.content();
    String uri = store.uri(file.path());
    NewFile wanted =
        new NewFile(
            file.path(),
            content.length(),
            Attributes.of(access),
            owner,
            /* durable= */ true,
            file.precondition());
    tasks.perform(
        uri,
        attempt -> {
          attempt.expectServerWork(content.length());
          try {
            if (store.write(wanted, content).verification() == Verification.NONE) {
              Checksum sent = content.checksum(Algorithm.CRC32C);
              Checksum found = readBack(tasks, store, file.path(), attempt);
              if (!sent.equals(found)) {
                throw StoreException.damaged(uri, sent, found == null ? "no file" : found);
              }
            }
          } catch (StoreException e) {
            // A try whose reply was lost, or an earlier run of the task, may have written it.
            if (e.kind() != StoreException.Kind.PRECONDITION_FAILED
                || !content
                    .checksum(Algorithm.CRC32C)
                    .equals(readBack(tasks, store, file.path(), attempt))) {
              throw e;
            }
          }
          DiskAccess.makeDurable(store, file.path());
        });
  }

  /** Null if there is no such file. */
  private static @Nullable Checksum readBack(
      TaskGroup tasks, Store store, String path, Attempt attempt) throws StoreException {
    Entry entry = store.stat(path);
    if (entry == null || !entry.isFile()) {
      return null;
    }
    try (RangeReader reader =
        RangeReader.open(tasks, store, entry, ByteRange.whole(entry), attempt)) {
      return reader.skim(List.of(new byte[RangeReader.STREAM_BUFFER_BYTES])).crc32c();
    }
  }

  /** Copies a file to a private temporary one. */
  public static TempFile download(Stores stores, Stores.Lookup from, String noRoom)
      throws StoreException {
    TempFile file = TempFile.create(noRoom);
    try {
      copy(stores.tasks(), from, stores.lookUp(file.path()), 0600);
      return file;
    } catch (StoreException e) {
      file.close();
      throw e;
    }
  }

  /** Publishes a local file. The copy has no permission that the mode lacks. */
  public static void upload(Stores stores, Path file, Stores.Lookup to, int mode)
      throws StoreException {
    if (to.store().traits().realDirectories()) {
      stores.tasks().createDirectory(to.store(), Names.parent(to.path()), null);
    }
    copy(stores.tasks(), stores.lookUp(file), to, mode);
  }

  /** Outside any pass's counts. */
  private static void copy(TaskGroup tasks, Stores.Lookup from, Stores.Lookup to, int mode)
      throws StoreException {
    Entry file = from.entry();
    if (file == null || !file.isFile()) {
      throw StoreException.notFound(from.location().toString(), "no such file. Check the path.");
    }
    Ledger none = Ledger.none();
    Destination destination =
        new Destination(
            tasks,
            to.store(),
            new Progress(),
            none.journal().uploads(),
            none.owner(),
            /* durable= */ true);
    Entry closed =
        Entry.file(
            file.path(),
            file.size(),
            file.modifiedMillis(),
            file.version(),
            new Access(mode, null));
    FileWrite.copy(
            destination,
            Item.unnamed(from.store(), closed),
            to.path(),
            AttributePolicy.PLAIN,
            tasks.statFile(to.store(), to.path()))
        .await();
  }
}
