package dev.barge.core.execute;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Item;
import dev.barge.core.plan.Step;
import dev.barge.core.runtime.Threads;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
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
    Transfers transfers,
    Step.CopyFile step,
    Entry copy,
    @Nullable Checksum content,
    Consumer<String> updated,
    Consumer<Entry> sendAgain,
    Consumer<Exception> failed) {

  /**
   * In a file system.
   *
   * @param preserved null if those that the job preserves need nothing
   * @param corrected has the access that the copy is to be closed to, if any
   */
  void inPlace(@Nullable FileAttributes preserved, @Nullable Attributes corrected)
      throws StoreException {
    Preserved values = preserved == null ? Preserved.NONE : preserved.wanted();
    Access closed = corrected == null ? null : corrected.access();
    Attributes wanted =
        Attributes.of(null).preserving(closed == null ? values : values.withMode(closed.mode()));
    if (transfers.policy().dryRun()) {
      estimate();
      return;
    }
    transfers.prepare(step.parent());
    Store target = destination().store();
    Entry now;
    try {
      now =
          destination()
              .tasks()
              .retrier()
              .call(
                  target.uri(copy.path()),
                  attempt -> AttributeAccess.setAttributes(target, copy, wanted));
    } catch (StoreException e) {
      if (preserved != null || !e.isAnswer() || e.kind() == StoreException.Kind.CHANGED) {
        throw e;
      }
      // A file that is another user's cannot be closed, but a new copy is.
      sendAgain.accept(copy);
      return;
    }
    if (preserved != null && preserved.changes(copy).contains(Attribute.TIMES)) {
      compareAgain(now);
    } else {
      updated.accept(now.version());
    }
  }

  private void estimate() {
    destination().progress().requested(0, destination().store().traits().isRemote() ? 2 : 0);
    updated.accept(copy.version());
  }

  private Destination destination() {
    return transfers.destination();
  }

  /** Setting the time wipes out the only trace of an edit that came just before. */
  private void compareAgain(Entry now) throws StoreException {
    Store target = destination().store();
    Threads.sleepUntil(
        System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CoarseClock.settleMillis(target, now)));
    Comparison comparison =
        new Comparison(
            destination().tasks(),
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
      comparison.ofFiles(
          new Comparison.Side(step.source().store(), step.source().entry(), failed), side);
    }
  }

  /** In a bucket, which changes metadata only by copying. */
  void ofObject(@Nullable FileAttributes preserved, AttributeSync carried, Attributes corrected)
      throws StoreException {
    AttributePolicy attributePolicy =
        new AttributePolicy(step.parent().gate(), copy.access(), preserved, ContentType.NONE, null);
    Attributes metadata =
        preserved == null
            ? corrected
            : preserved
                .forOldCopy(corrected)
                .withAccess(attributePolicy.access(preserved.ofSource().access()));
    AttributeAccess.requireRoom(destination().store(), copy.path(), metadata);
    if (transfers.policy().dryRun()) {
      estimate();
      return;
    }
    FileWrite.Client client =
        new FileWrite.Client() {
          @Override
          public AttributePolicy attributePolicy() {
            return AttributePolicy.exactly(metadata);
          }

          @Override
          public Precondition precondition() {
            return Precondition.asListed(copy);
          }

          @Override
          public void done(Receipt receipt) {
            Entry now = Entry.file(copy.path(), copy.size(), 0, receipt.version(), null);
            // A server that ignores the new metadata answers just as one that takes it.
            boolean kept;
            try {
              kept =
                  carried.areKeptBy(now, metadata)
                      && (preserved == null || preserved.areKeptBy(now));
            } catch (StoreException | RuntimeException e) {
              failed(StoreException.explaining(step.source().uri(), e));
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
    Item itself = new Item(step.source().name(), copy, destination().store(), true);
    new FileWrite(destination(), itself, copy.path(), client).send();
  }
}
