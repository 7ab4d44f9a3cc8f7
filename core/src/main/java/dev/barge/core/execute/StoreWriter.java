package dev.barge.core.execute;

import dev.barge.core.backup.Backups;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Promise;
import dev.barge.core.state.TargetNotes;
import dev.barge.core.write.Destination;
import dev.barge.core.write.ProducedContent;
import dev.barge.core.write.Producer;
import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes the target. What a file replaces is backed up first, if the job keeps backups. */
public record StoreWriter(
    Destination destination,
    Sender sender,
    @Nullable Backups backups,
    TargetNotes notes,
    DirectoryHooks directories)
    implements TargetWriter {
  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public Promise<Receipt> copy(TargetFile file) throws StoreException {
    return backUp(file).then(kept -> sender.send(file));
  }

  @Override
  public Promise<Produced> produce(TargetFile file, Producer producer, Map<String, String> tags)
      throws StoreException {
    ProducedContent content =
        new ProducedContent(
            destination, destination.store().uri(file.path()), producer, tags, file.meter());
    return backUp(file)
        .then(kept -> file.write(content, file.attributePolicy()).run())
        .map(
            receipt ->
                new Produced(receipt.file(file.path(), content.size()), receipt, content.inputs()));
  }

  private Promise<Boolean> backUp(TargetFile file) throws StoreException {
    Entry replaced = file.current();
    return replaced == null || backups == null
        ? Promise.of(false)
        : backups.copy(new Item(file.source().name(), replaced, destination.store()));
  }

  @Override
  public Promise<AttributeUpdate.Result> update(
      Entry copy, Promise.Start<AttributeUpdate.Result> update) throws StoreException {
    return update.run();
  }

  @Override
  public void createDirectory(Directory directory) throws StoreException {
    Store target = destination.store();
    Access preserved = directories.accessOfNew(directory);
    Access access = preserved != null ? preserved : accessOf(directory);
    destination.tasks().createDirectory(target, directory.path(), access);
    directories.created(directory);
  }

  private @Nullable Access accessOf(Directory directory) {
    Item marker = directory.marker();
    try {
      return marker == null
          ? directory.access()
          : Access.both(
              destination.tasks().details(marker.store(), marker.entry()).attributes().access(),
              directory.access());
    } catch (StoreException e) {
      // An unknown mode may be a private one, and is no reason to fail the files below.
      return new Access(0700, null);
    }
  }

  @Override
  public void verified(String path) {
    notes.replaced(path);
    if (backups != null) {
      backups.replaced(path);
    }
  }
}
