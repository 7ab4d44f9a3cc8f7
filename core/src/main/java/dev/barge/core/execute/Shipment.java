package dev.barge.core.execute;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.list.Item;
import dev.barge.core.plan.Step;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileWrite;
import dev.barge.core.write.Growth;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file that is about to be sent. Its directory exists, and what it replaces is backed up. */
public record Shipment(
    Transfers transfers,
    Step.CopyFile step,
    FileWrite.Client client,
    @Nullable FileAttributes preserving) {
  public Item source() {
    return step.source();
  }

  public Destination destination() {
    return transfers.destination();
  }

  public Store target() {
    return destination().store();
  }

  public TaskGroup tasks() {
    return destination().tasks();
  }

  public FileWrite copyFor(FileWrite.Client listener, Growth growth) {
    return new FileWrite(destination(), source(), step.path(), listener, growth);
  }

  /** What a new copy would be given. Fails if the source is still being written. */
  public Attributes attributes() throws StoreException {
    Item source = source();
    Attributes read =
        tasks()
            .retrier()
            .call(source.uri(), attempt -> source.store().details(source.entry()))
            .attributes();
    return client.attributePolicy().of(source, read, target(), step.path());
  }

  /** Whether a file in the target's file system lets in nobody whom a new copy would keep out. */
  public boolean isClosedEnough(Entry file, Attributes wanted) throws StoreException {
    if (preserving != null
        && wanted.preserved().has(Attribute.MODE)
        && Set.of(Attribute.TIMES).containsAll(preserving.changes(file))) {
      return true;
    }
    Access has = file.access();
    return has == null || has.equals(Access.both(has, wanted.access()));
  }

  /** Hears of a shortcut's failure. Unless the job has stopped, the long way is left. */
  public Consumer<Exception> orElse(Consumer<StoreException> longWay) {
    return failure -> {
      StoreException reason = StoreException.explaining(source().uri(), failure);
      if (reason.kind() != StoreException.Kind.CANCELLED) {
        longWay.accept(reason);
      } else {
        client.failed(reason);
      }
    };
  }
}
