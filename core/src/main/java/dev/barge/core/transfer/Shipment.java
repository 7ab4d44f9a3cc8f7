package dev.barge.core.transfer;

import dev.barge.core.list.Item;
import dev.barge.core.plan.Step;
import dev.barge.core.run.Workplace;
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
record Shipment(
    Transfers transfers,
    Step.CopyFile step,
    FileCopy.Client client,
    @Nullable FileAttributes preserving) {
  Item source() {
    return step.source();
  }

  Destination destination() {
    return transfers.destination();
  }

  Store target() {
    return destination().store();
  }

  Workplace workplace() {
    return destination().workplace();
  }

  FileCopy copyFor(FileCopy.Client listener, Growth growth) {
    return new FileCopy(destination(), source(), step.path(), listener, growth);
  }

  /** What a new copy would be given. Fails if the source is still being written. */
  Attributes attributes() throws StoreException {
    Item source = source();
    Attributes read =
        workplace()
            .retrier()
            .call(source.uri(), attempt -> source.store().details(source.entry()))
            .attributes();
    return client.dressing().of(source, read, target(), step.path());
  }

  /** Whether a file in the target's file system lets in nobody whom a new copy would keep out. */
  boolean isClosedEnough(Entry file, Attributes wanted) throws StoreException {
    if (preserving != null
        && wanted.preserved().has(Attribute.MODE)
        && Set.of(Attribute.TIMES).containsAll(preserving.changes(file))) {
      return true;
    }
    Access has = file.access();
    return has == null || has.equals(Access.both(has, wanted.access()));
  }

  /** Hears of a shortcut's failure. Unless the job has stopped, the long way is left. */
  Consumer<Exception> orElse(Consumer<StoreException> longWay) {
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
