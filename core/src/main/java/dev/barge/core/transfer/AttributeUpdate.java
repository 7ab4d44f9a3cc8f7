package dev.barge.core.transfer;

import dev.barge.core.list.Item;
import dev.barge.core.run.Threads;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives new attributes to a copy that is proven equal, without sending it. Ends in one call to one
 * of the three callbacks, unless it throws.
 *
 * @param content the checksum of both files, if it is known
 * @param updated is given the copy's new version
 * @param sendAgain is for a copy that cannot be put right in this way, as it is by then
 */
record AttributeUpdate(
    Destination destination,
    Item source,
    Entry copy,
    @Nullable Checksum content,
    Consumer<String> updated,
    Consumer<Entry> sendAgain,
    Consumer<Exception> failed) {

  /** Whether an object has the attributes that it was to get. */
  interface Check {
    boolean passes(Entry copy) throws StoreException;
  }

  /** In a file system. */
  void setInPlace(Preserved values, boolean changesTime) throws StoreException {
    Store target = destination.store();
    Attributes wanted = Attributes.of(null).preserving(values);
    Entry now =
        destination
            .workplace()
            .retrier()
            .call(target.uri(copy.path()), attempt -> target.setAttributes(copy, wanted));
    if (changesTime) {
      compareAgain(now);
    } else {
      updated.accept(now.version());
    }
  }

  /** Setting the time wipes out the only trace of an edit that came just before. */
  private void compareAgain(Entry now) throws StoreException {
    Store target = destination.store();
    Threads.sleepUntil(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(target.settleMillis(now)));
    Comparison comparison =
        new Comparison(
            destination.workplace(),
            Comparison.Rigor.USUAL,
            verdict -> {
              if (verdict.isEqual()) {
                updated.accept(now.version());
              } else {
                sendAgain.accept(now);
              }
            });
    Comparison.Side side = new Comparison.Side(target, now, failed);
    if (content != null) {
      comparison.withChecksum(content, side);
    } else {
      comparison.ofFiles(new Comparison.Side(source.store(), source.entry(), failed), side);
    }
  }

  /** In a bucket, which changes metadata only by copying. */
  void copyOntoItself(Attributes metadata, Check check) {
    FileCopy.Client client =
        new FileCopy.Client() {
          @Override
          public Dressing dressing() {
            return Dressing.exactly(metadata);
          }

          @Override
          public Entry replaced() {
            return copy;
          }

          @Override
          public void done(Receipt receipt) {
            Entry now = Entry.file(copy.path(), copy.size(), 0, receipt.version(), null);
            // A server that ignores the new metadata answers just as one that takes it.
            boolean kept;
            try {
              kept = check.passes(now);
            } catch (StoreException | RuntimeException e) {
              failed(StoreException.explaining(source.uri(), e));
              return;
            }
            if (kept) {
              updated.accept(now.version());
            } else {
              sendAgain.accept(now);
            }
          }

          @Override
          public void failed(StoreException reason) {
            // An object in an archive class, or one that may not be read, can still be replaced.
            if (reason.isAnswer()) {
              sendAgain.accept(copy);
            } else {
              failed.accept(reason);
            }
          }
        };
    Item itself = new Item(source.name(), copy, destination.store(), true);
    new FileCopy(destination, itself, copy.path(), client).send();
  }
}
