package dev.barge.core.append;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.execute.TargetFile;
import dev.barge.core.list.Item;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Parts;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.write.CopySpec;
import dev.barge.core.write.FileWrite;
import dev.barge.core.write.Prefix;
import dev.barge.core.write.PrefixReuse;
import dev.barge.store.Algorithm;
import dev.barge.store.Appending;
import dev.barge.store.Attribute;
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
import dev.barge.store.Threads;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One file of a job that appends. A file system's copy is added to in place. In a bucket, the
 * server copies the start into a new object.
 */
final class GrownFile {
  private static final long PIECE_BYTES = 16 << 20;

  private final Appends appends;
  private final TargetFile targetFile;
  private final Item source;
  private final TaskGroup tasks;
  private final Store target;
  private final Entry file;
  private volatile @Nullable Prefix prefix;
  private volatile @Nullable Checksums whole;

  GrownFile(Appends appends, TargetFile targetFile) {
    this.appends = appends;
    this.targetFile = targetFile;
    this.source = targetFile.source();
    this.tasks = targetFile.destination().tasks();
    this.target = targetFile.destination().store();
    this.file = source.entry();
  }

  Promise<Receipt> send() throws StoreException {
    return sendWhatIsNew().map(this::record);
  }

  private Promise<Receipt> sendWhatIsNew() throws StoreException {
    Entry copy = targetFile.listed();
    if (copy == null
        || copy.size() == 0
        || copy.size() >= file.size()
        || file.isOpen()
        || ServerSideCopy.canCopy(source.store(), target)) {
      return newWrite().run();
    }
    Attributes wanted = targetFile.newAttributes();
    String obstacle = obstacle(copy, wanted);
    if (obstacle != null) {
      return sendWhole(obstacle, "");
    }
    return extend(copy, wanted)
        .then(
            longer ->
                longer.isEmpty()
                    ? sendWhole("its start differs from the copy.", "")
                    : confirm(longer.get()),
            source.uri(),
            reason ->
                reason.isCancelled()
                    ? Promise.failed(reason)
                    : sendWhole("the tail could not be added: ", reason.reason()));
  }

  /** A file that has grown in place is compared as a whole, and is sent if it differs. */
  private Promise<Receipt> confirm(Receipt longer) {
    return isInPlace() ? newWrite().confirm(longer) : Promise.of(longer);
  }

  private FileWrite newWrite() {
    return targetFile.write(
        targetFile.content(
            source, new PrefixReuse(prefix, Appends.SECOND_SUM, sums -> whole = sums)),
        targetFile.attributePolicy());
  }

  private Promise<Receipt> sendWhole(String cause, String detail) {
    prefix = null;
    whole = null;
    appends.sentWhole(source.uri(), cause, detail);
    return newWrite().run();
  }

  /** Holds the copy against the source's start, and adds the rest. Empty if the two differ. */
  private Promise<Optional<Receipt>> extend(Entry copy, Attributes wanted) {
    Checksums remembered = appends.recall(source.name(), copy);
    Algorithm second = remembered == null ? Appends.SECOND_SUM : remembered.wanted().algorithm();
    return ChecksumRead.pieces(tasks, source, ByteRange.whole(copy), pieceBytes(), second)
        .then(
            pieces ->
                (remembered != null
                        ? Promise.of(remembered)
                        : ChecksumRead.run(tasks, target, copy, second))
                    .then(ofCopy -> judge(copy, ofCopy, pieces, wanted)));
  }

  private Promise<Optional<Receipt>> judge(
      Entry copy, Checksums ofCopy, List<Checksums> pieces, Attributes wanted) {
    Checksums start = Checksums.join(pieces);
    if (!start.equals(ofCopy)) {
      return Promise.of(Optional.empty());
    }
    if (isInPlace()) {
      return addTail(copy, start, wanted)
          .recover(source.uri(), failure -> tailFailed(copy, failure))
          .map(longer -> Optional.of(new Receipt(Verification.NONE, longer.version())));
    }
    prefix = new Prefix(copy, pieceBytes(), pieces, new AtomicLong());
    return newWrite().run().map(Optional::of);
  }

  private Promise<Entry> addTail(Entry copy, Checksums start, Attributes wanted) {
    CopySpec spec = new CopySpec(source, targetFile.spec(targetFile.attributePolicy()));
    ByteRange tail = new ByteRange(copy.size(), file.size() - copy.size());
    long pieceBytes = pieceBytes();
    AtomicReference<Entry> latest = new AtomicReference<>(copy);
    targetFile.meter().advance(copy.size());
    appends.beforeAppending(source, copy);
    Parts.Work<Checksums> piece =
        index ->
            tasks
                .run(
                    new TailAppend(
                        spec,
                        Objects.requireNonNull(latest.get()),
                        tail.piece(index, pieceBytes),
                        start.wanted().algorithm()),
                    targetFile.meter())
                .map(
                    result -> {
                      latest.set(result.copy());
                      return result.sums();
                    });
    return Parts.run(tasks, tail.pieceCount(pieceBytes), /* atOnce= */ 1, piece)
        .map(
            pieces -> {
              Entry longer = setAttributes(Objects.requireNonNull(latest.get()), wanted);
              Threads.sleep(CoarseClock.settleMillis(target, longer));
              whole = Checksums.join(List.of(start, Checksums.join(pieces)));
              targetFile.destination().progress().appended(copy.size());
              return longer;
            });
  }

  /** The copy may have some of the tail by now, and is still the file to replace. */
  private Promise<Entry> tailFailed(Entry copy, StoreException failure) {
    try {
      Entry now = tasks.statFile(target, copy.path());
      if (now != null && FileIds.isSameFile(target, copy.version(), now)) {
        targetFile.wroteUnverified(now);
      }
    } catch (StoreException e) {
      failure.addSuppressed(e);
    }
    return Promise.failed(failure);
  }

  private Receipt record(Receipt receipt) {
    Checksums sums = whole;
    if (sums != null) {
      appends.remember(source.name(), receipt.version(), sums);
    }
    Prefix kept = prefix;
    if (kept != null && kept.copied().get() == 0) {
      appends.sentWhole(source.uri(), "the target's server did not copy the start.", "");
    } else if (kept != null) {
      targetFile.destination().progress().appended(kept.copied().get());
    }
    return receipt;
  }

  private boolean isInPlace() {
    return target.traits().realDirectories();
  }

  private @Nullable String obstacle(Entry copy, Attributes wanted) throws StoreException {
    boolean canExtend =
        target.has(Appending.class)
            ? target.as(Appending.class).canAppendTo(copy)
            : target.traits().has(Flag.COPIES_PARTS);
    if (!canExtend || copy.version().isEmpty()) {
      return isInPlace()
          ? "the target's file system has no safe way to append."
          : "the target's server cannot copy part of an object.";
    }
    if (SequentialReads.readsInOrder(source.store(), file)) {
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
    FileAttributes preserving = targetFile.preserved();
    if (target.traits().has(Flag.CIPHERTEXT)
        && preserving != null
        && preserving.changes(copy).contains(Attribute.XATTR)) {
      return "its copy may have another key.";
    }
    return !targetFile.isClosedEnough(copy, wanted)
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

  /** Gives the longer copy what a new one would have. */
  private Entry setAttributes(Entry copy, Attributes wanted) throws StoreException {
    Preserved values = wanted.preserved();
    Long modified = wanted.modifiedMillis();
    if (!values.has(Attribute.TIMES)
        && modified != null
        && target.traits().preservable().contains(Attribute.TIMES)) {
      values = values.with(Attribute.TIMES, Long.toString(modified));
    }
    Attributes attributes = Attributes.only(values);
    return values.isEmpty() ? copy : tasks.setAttributes(target, copy, attributes);
  }
}
