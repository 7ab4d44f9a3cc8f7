package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Receipt;
import dev.barge.store.SinglePutFallback;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file until it is verified under its name, across as many workers as it has parts.
 * Copied, merged and recompressed files all go this way.
 */
public final class FileWrite {
  /** How often a file that turns out damaged as a whole is sent. */
  private static final int MAX_SENDS = 3;

  private final Destination destination;
  private final TaskGroup tasks;
  private final Store target;
  private final Content content;
  private final boolean readsReusedBytes;
  private final Consumer<Entry> onUnverified;

  /** The versions that receipts named. No other may be deleted, since it may be anyone's. */
  private final Set<String> written = new HashSet<>();

  private WriteSpec spec;
  private @Nullable PendingUpload upload;
  private int sendsLeft;
  private boolean onlyWhole;
  private State state = State.SENDING;

  /** What was last found under the name, and differs from the content. */
  private @Nullable Entry differing;

  private enum State {
    SENDING,
    /** The name has a file that is yet to be read back. */
    VERIFYING,
    DAMAGED
  }

  /**
   * Starts nothing yet.
   *
   * @param readsReusedBytes whether bytes that an earlier run wrote must be read before they count
   * @param onUnverified hears when the name has a file of this write's that is not yet verified
   */
  public FileWrite(
      Destination destination,
      WriteSpec spec,
      Content content,
      boolean readsReusedBytes,
      Consumer<Entry> onUnverified) {
    this.destination = destination;
    this.tasks = destination.tasks();
    this.target = destination.store();
    this.spec = spec;
    this.content = content;
    this.readsReusedBytes = readsReusedBytes;
    this.onUnverified = onUnverified;
    this.sendsLeft = content.isRepeatable() ? MAX_SENDS : 1;
  }

  /** Copies a file that is none of the plan's, into a directory that exists. */
  public static Promise<Receipt> copy(
      Destination destination,
      Item source,
      String path,
      AttributePolicy attributes,
      @Nullable Entry replaced) {
    Content content =
        new CopiedContent(
            destination, source, new FileMeter(destination.progress(), 0), PrefixReuse.NONE);
    return new FileWrite(
            destination,
            destination.spec(path, attributes, Precondition.asListed(replaced)),
            content,
            false,
            file -> {})
        .run();
  }

  /**
   * The life of a file, from top to bottom. A small one has no upload, and is published as it is
   * sent.
   */
  public Promise<Receipt> run() {
    return Promise.start(this::openUpload)
        .then(pending -> content.send(spec, pending.orElse(null)))
        .map(this::publish)
        .recover(content.uri(), this::keepOrAbortUpload)
        .then(this::verify)
        .recover(content.uri(), this::sendAgainOrFail);
  }

  /** Takes over a file that was published in some other way, with bytes that the target had. */
  public Promise<Receipt> confirm(Receipt receipt) {
    return Promise.start(
            () -> verify(new Content.Sent(receipt, List.of(), null, /* reused= */ true)))
        .recover(content.uri(), this::sendAgainOrFail);
  }

  private Promise<Optional<PendingUpload>> openUpload() throws StoreException {
    sendsLeft--;
    state = State.SENDING;
    upload = null;
    upload = content.openUpload(spec, onlyWhole);
    return Promise.of(Optional.ofNullable(upload));
  }

  private Content.Sent publish(Content.Sent sent) throws StoreException {
    Receipt whole = sent.receipt();
    if (whole == null) {
      Receipt receipt =
          Objects.requireNonNull(upload)
              .publish(sent.parts(), content.size(), Objects.requireNonNull(sent.crc32c()));
      return new Content.Sent(receipt, sent.parts(), sent.crc32c(), sent.reused());
    }
    if (upload != null) {
      upload.abortUnused();
    }
    SharedDisk.requireWritten(destination, spec.path(), content.size(), whole.version());
    return sent;
  }

  private Promise<Content.Sent> keepOrAbortUpload(StoreException failure) {
    return Promise.failed(
        upload == null ? failure : upload.keepOrAbort(failure, content.canResumeAfter(failure)));
  }

  /** The file is under its name. If the store checked nothing, it is read back. */
  private Promise<Receipt> verify(Content.Sent sent) throws StoreException {
    Receipt receipt = Objects.requireNonNull(sent.receipt());
    boolean mustRead = sent.reused() && readsReusedBytes;
    if (receipt.verification() != Verification.NONE && !mustRead) {
      return Promise.of(new Receipt(receipt.verification(), receipt.version(), sent.crc32c()));
    }
    state = State.VERIFYING;
    if (!receipt.version().isEmpty()) {
      written.add(receipt.version());
    }
    Entry found = tasks.statFile(target, spec.path());
    boolean ours =
        found == null || receipt.version().isEmpty() || written.contains(found.version());
    if (found == null || found.size() != content.size()) {
      throw damaged(found, ours);
    }
    if (ours) {
      onUnverified.accept(found);
    }
    return readBack(
        found, mustRead ? CompareMode.READING_COPY : CompareMode.USUAL, () -> damaged(found, ours));
  }

  private Promise<Receipt> readBack(
      Entry found, CompareMode mode, Supplier<StoreException> ifDifferent) {
    return content
        .compare(new Comparison(tasks, mode, target, found))
        .map(
            verdict -> {
              if (!verdict.isEqual()) {
                throw ifDifferent.get();
              }
              return new Receipt(Verification.READ_BACK, found.version(), verdict.checksum());
            });
  }

  private StoreException damaged(@Nullable Entry found, boolean ours) {
    state = State.DAMAGED;
    differing = found;
    if (ours) {
      spec = spec.over(found);
    } else {
      sendsLeft = 0;
    }
    return new StoreException(
        StoreException.Kind.CORRUPT,
        spec.uri(),
        "the copy did not read back the same. Check the network.");
  }

  private Promise<Receipt> sendAgainOrFail(StoreException failure) {
    if (state == State.VERIFYING) {
      return Promise.failed(failure.adding("The copy was written, but is not verified."));
    }
    if (state == State.SENDING && (content.needsOtherUpload() || fallsBackToOneStep(failure))) {
      sendsLeft++;
      return run();
    }
    if (failure.kind() == StoreException.Kind.CORRUPT
        && sendsLeft > 0
        && (state == State.DAMAGED || !content.isRetriedByItself())) {
      return run();
    }
    return Promise.start(() -> acceptWhatIsInTheWay(failure))
        .recover(content.uri(), reason -> Promise.failed(removeDamaged(reason)));
  }

  private boolean fallsBackToOneStep(StoreException failure) {
    if (upload == null || !content.isRepeatable() || !target.has(SinglePutFallback.class)) {
      return false;
    }
    onlyWhole =
        target.as(SinglePutFallback.class).takesOnlyWhole(spec.path(), content.size(), failure);
    return onlyWhole;
  }

  /** What has taken the name may be this very file, if a reply was lost or a task ran twice. */
  private Promise<Receipt> acceptWhatIsInTheWay(StoreException failure) throws StoreException {
    if (failure.kind() != StoreException.Kind.PRECONDITION_FAILED
        || (upload == null && !content.recognizesOthers())) {
      throw failure;
    }
    Entry found = spec.whatIsInTheWay(tasks);
    SharedDisk.requireOvertaken(destination, spec.path(), spec.precondition(), found);
    if (found == null || found.size() != content.size() || !content.recognizesOthers()) {
      throw failure;
    }
    return readBack(found, CompareMode.READING_COPY, () -> failure);
  }

  /** Returns the failure, which then also tells if a damaged file is left under the name. */
  private StoreException removeDamaged(StoreException failure) {
    Entry damaged = differing;
    if (damaged == null) {
      return failure;
    }
    if (!written.contains(damaged.version())) {
      return failure.adding("What has the name differs, but stays, since it may be another's.");
    }
    try {
      tasks
          .retrier()
          .cleanUp(
              spec.uri(),
              attempt -> {
                Entry now = target.stat(spec.path());
                if (now != null && now.isFile() && now.version().equals(damaged.version())) {
                  ConditionalDelete.deleteVersion(target, now);
                }
              });
      return failure;
    } catch (StoreException cleanup) {
      return failure.adding(
          "The damaged copy " + spec.uri() + " could not be removed: " + cleanup.reason());
    }
  }
}
