package dev.barge.core.append;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.execute.ForwardingClient;
import dev.barge.core.execute.Shipment;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Parts;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.core.state.IndexRow;
import dev.barge.core.write.FileWrite;
import dev.barge.core.write.Growth;
import dev.barge.core.write.Prefix;
import dev.barge.store.Appending;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.SequentialReads;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the tail of a file whose copy is proven equal to its start, and any other file whole. A
 * file system's copy is added to in place. In a bucket, the server copies the start into a new
 * object.
 */
final class GrownFile extends ForwardingClient {
  private static final long PIECE_BYTES = 16 << 20;

  private final Appends appends;
  private final Shipment shipment;
  private final TaskGroup tasks;
  private final Store target;
  private final Entry file;
  private final Consumer<Exception> onFailure;
  private volatile @Nullable Prefix prefix;
  private volatile @Nullable Checksums whole;

  GrownFile(Appends appends, Shipment shipment) {
    super(shipment.client());
    this.appends = appends;
    this.shipment = shipment;
    this.tasks = shipment.tasks();
    this.target = shipment.target();
    this.file = shipment.source().entry();
    this.onFailure =
        shipment.orElse(reason -> sendWhole("the tail could not be added: ", reason.reason()));
  }

  void start() {
    Entry copy = shipment.step().existing();
    if (copy == null
        || copy.size() == 0
        || copy.size() >= file.size()
        || file.isOpen()
        || ServerSideCopy.canCopy(shipment.source().store(), target)) {
      newCopy().send();
      return;
    }
    Attributes wanted;
    String obstacle;
    try {
      wanted = shipment.attributes();
      obstacle = obstacle(copy, wanted);
    } catch (StoreException | RuntimeException e) {
      shipment.client().failed(StoreException.explaining(shipment.source().uri(), e));
      return;
    }
    if (obstacle != null) {
      sendWhole(obstacle, "");
    } else {
      prove(copy, wanted);
    }
  }

  private FileWrite newCopy() {
    return shipment.copyFor(this, new Growth(prefix, Appends.SECOND_SUM, sums -> whole = sums));
  }

  private boolean isInPlace() {
    return target.traits().realDirectories();
  }

  private @Nullable String obstacle(Entry copy, Attributes wanted) throws StoreException {
    boolean canExtend =
        target.has(Appending.class)
            ? target.as(Appending.class).canAppendTo(copy)
            : target.traits().copiesParts();
    if (!canExtend || copy.version().isEmpty()) {
      return isInPlace()
          ? "the target's file system has no safe way to append."
          : "the target's server cannot copy part of an object.";
    }
    if (SequentialReads.readsInOrder(shipment.source().store(), file)) {
      return "the source cannot be read in ranges.";
    }
    if (!isInPlace()) {
      return file.size() <= target.traits().parts().aboveBytes() || copy.size() < pieceBytes()
          ? "an object this small has no whole part to keep."
          : null;
    }
    if (copy.isOpen()) {
      return "its copy is open, as a killed run leaves it.";
    }
    FileAttributes preserving = shipment.preserving();
    if (target.traits().ciphertext()
        && preserving != null
        && preserving.changes(copy).contains(Attribute.XATTR)) {
      return "its copy may have another key.";
    }
    return !shipment.isClosedEnough(copy, wanted)
            || (preserving != null && preserving.remedy(copy) == FileAttributes.Remedy.SEND_AGAIN)
        ? "its copy is more open than the source, or is laid out otherwise."
        : null;
  }

  private long pieceBytes() {
    if (!isInPlace()) {
      return target.traits().partBytes(file.size());
    }
    long bytes = PIECE_BYTES;
    while (bytes > 1 && !tasks.buffers().fits(bytes)) {
      bytes /= 2;
    }
    return bytes;
  }

  private void sendWhole(String cause, String detail) {
    prefix = null;
    whole = null;
    appends.sentWhole(shipment.source().uri(), cause, detail);
    newCopy().send();
  }

  private void prove(Entry copy, Attributes wanted) {
    Checksums remembered =
        shipment.transfers().notes().differs(copy)
            ? null
            : appends.recall(shipment.source().name(), copy);
    ChecksumRead.pieces(
        tasks,
        shipment.source().store(),
        file,
        ByteRange.whole(copy),
        pieceBytes(),
        remembered == null ? Appends.SECOND_SUM : remembered.wanted().algorithm(),
        pieces -> {
          Parts.Then<Checksums> judge = ofCopy -> judge(copy, ofCopy, pieces, wanted);
          if (remembered != null) {
            judge.accept(remembered);
          } else {
            ChecksumRead.run(tasks, target, copy, Appends.SECOND_SUM, judge, onFailure);
          }
        },
        onFailure);
  }

  private void judge(Entry copy, Checksums ofCopy, List<Checksums> pieces, Attributes wanted) {
    Checksums start = Checksums.join(pieces);
    if (!start.equals(ofCopy)) {
      sendWhole("its start differs from the copy.", "");
    } else if (isInPlace()) {
      addTail(copy, start, wanted);
    } else {
      prefix = new Prefix(copy, pieceBytes(), pieces, new AtomicLong());
      newCopy().send();
    }
  }

  private void addTail(Entry copy, Checksums start, Attributes wanted) {
    FileWrite sending = newCopy();
    ByteRange tail = new ByteRange(copy.size(), file.size() - copy.size());
    long pieceBytes = pieceBytes();
    AtomicReference<Entry> latest = new AtomicReference<>(copy);
    advanced(copy.size());
    sending.reusedBytes();
    // After a kill, the longer copy must not pass for someone else's work.
    shipment
        .transfers()
        .files()
        .put(
            shipment.source().name(),
            IndexRow.doubtful(file.version(), copy.version()).with(IndexRow.Status.APPENDING));
    shipment.transfers().ledger().commit();
    Parts.<TailAppend.Result>run(
        tasks.scheduler(),
        tail.pieceCount(pieceBytes),
        /* atOnce= */ 1,
        (index, done, failed) ->
            tasks.run(
                new TailAppend(
                    sending.order(),
                    Objects.requireNonNull(latest.get()),
                    tail.piece(index, pieceBytes),
                    start.wanted().algorithm()),
                sending,
                result -> {
                  latest.set(result.copy());
                  done.accept(result);
                },
                failed),
        results -> {
          List<Checksums> all = new ArrayList<>(List.of(start));
          results.forEach(result -> all.add(result.sums()));
          Entry dressed = dress(results.get(results.size() - 1).copy(), wanted);
          Threads.sleepUntil(
              System.nanoTime()
                  + TimeUnit.MILLISECONDS.toNanos(CoarseClock.settleMillis(target, dressed)));
          whole = Checksums.join(all);
          shipment.destination().progress().appended(copy.size());
          // With no verification on its receipt, the whole is compared, and sent if it differs.
          sending.published(new Receipt(Verification.NONE, dressed.version()), null);
        },
        failure -> tailFailed(copy, failure));
  }

  /** The copy may have some of the tail by now, and is still the file to replace. */
  private void tailFailed(Entry copy, Exception failure) {
    try {
      Entry now = tasks.statFile(target, copy.path());
      if (now != null && FileIds.isSameFile(target, copy.version(), now)) {
        wroteUnverified(now);
      }
    } catch (StoreException e) {
      failure.addSuppressed(e);
    }
    onFailure.accept(failure);
  }

  /** Gives the longer copy what a new one would have. */
  private Entry dress(Entry copy, Attributes wanted) throws StoreException {
    Preserved values = wanted.preserved();
    Long modified = wanted.modifiedMillis();
    if (!values.has(Attribute.TIMES)
        && modified != null
        && target.traits().preservable().contains(Attribute.TIMES)) {
      values = values.with(Attribute.TIMES, Long.toString(modified));
    }
    Attributes attributes = Attributes.of(null).preserving(values);
    return values.isEmpty()
        ? copy
        : tasks
            .retrier()
            .call(
                target.uri(copy.path()),
                attempt -> AttributeAccess.setAttributes(target, copy, attributes));
  }

  @Override
  public void done(Receipt receipt) {
    Checksums sums = whole;
    if (sums != null) {
      appends.remember(shipment.source().name(), receipt.version(), sums);
    }
    Prefix kept = prefix;
    if (kept != null && kept.copied().get() == 0) {
      appends.sentWhole(shipment.source().uri(), "the target's server did not copy the start.", "");
    } else if (kept != null) {
      shipment.destination().progress().appended(kept.copied().get());
    }
    shipment.client().done(receipt);
  }

  @Override
  public void failed(StoreException reason) {
    if (prefix != null) {
      onFailure.accept(reason);
    } else {
      shipment.client().failed(reason);
    }
  }
}
