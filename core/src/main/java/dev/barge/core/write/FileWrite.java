package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Item;
import dev.barge.core.read.Checksums;
import dev.barge.core.read.SourceCheck;
import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Checksum;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.SinglePutFallback;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends one file until it is verified under its name, across as many workers as it has parts. */
public final class FileWrite implements Meter {
  /** How often a file that turns out damaged as a whole is sent. */
  private static final int MAX_SENDS = 3;

  private final Destination destination;
  private final Item source;
  private final String path;
  private final Client client;
  private final Growth growth;
  private volatile CopySpec order;
  private volatile boolean reused;
  private int sends;

  /** Whether the name has a copy that is yet to be read back. */
  private boolean published;

  private final SourceCheck sourceCheck;
  private boolean onlyWhole;

  /** The versions that receipts named. No other may be deleted, since it may be anyone's. */
  private final Set<String> written = new HashSet<>();

  /** What was last found under the name, and differs from the source. */
  private @Nullable Entry differing;

  /** Whom the copy is for. It hears of the end exactly once, and must not throw then. */
  public interface Client {
    default AttributePolicy attributePolicy() {
      return AttributePolicy.PLAIN;
    }

    /** The preserved attributes of a file that was sent whole. */
    default void writtenWith(Preserved values) {}

    /** What the copy may replace. Nothing else is. */
    default Precondition precondition() {
      return Precondition.ABSENT;
    }

    /** The name now has this file of the copy's own, which is not verified. */
    default void wroteUnverified(Entry file) {}

    /** Whether bytes that an earlier run wrote must be read before they count. */
    default boolean readsEarlierBytes() {
      return false;
    }

    default void advanced(long bytes) {}

    void done(Receipt receipt);

    void failed(StoreException reason);
  }

  public FileWrite(Destination destination, Item source, String path, Client client) {
    this(destination, source, path, client, Growth.NONE);
  }

  public FileWrite(
      Destination destination, Item source, String path, Client client, Growth growth) {
    this.order =
        new CopySpec(
            source,
            destination.store(),
            path,
            client.attributePolicy(),
            destination.owner(),
            destination.durable(),
            client.precondition());
    this.sourceCheck = new SourceCheck(source);
    this.destination = destination;
    this.source = source;
    this.path = path;
    this.client = client;
    this.growth = growth;
  }

  /** Copies a file into a directory that exists. A worker must not wait for the result. */
  public static CompletableFuture<Boolean> start(
      Destination destination, Item source, String path, @Nullable Entry replaced) {
    CompletableFuture<Boolean> result = new CompletableFuture<>();
    new FileWrite(
            destination,
            source,
            path,
            new Client() {
              @Override
              public Precondition precondition() {
                return Precondition.asListed(replaced);
              }

              @Override
              public void done(Receipt receipt) {
                result.complete(true);
              }

              @Override
              public void failed(StoreException reason) {
                result.completeExceptionally(reason);
              }
            })
        .send();
    return result;
  }

  public void send() {
    boolean byServer = ++sends == 1 && ServerSideCopy.canCopy(source(), target());
    if (byServer && file().size() <= target().traits().parts().copyAboveBytes()) {
      tasks().run(new ServerCopy(order), this, this::copiedByServer, this::notPublished);
    } else {
      sendBytes(byServer);
    }
  }

  /** What is in the way may be this very copy, if a reply was lost or a task ran twice. */
  private void notPublished(Exception failure) {
    StoreException reason = StoreException.explaining(sourceUri(), failure);
    if (reason.kind() != StoreException.Kind.PRECONDITION_FAILED) {
      fail(reason);
      return;
    }
    try {
      Entry found = whatIsInTheWay(tasks(), target(), path);
      SharedDisk.requireOvertaken(destination, path, order.precondition(), found);
      if (found == null || found.size() != file().size()) {
        fail(reason);
        return;
      }
      readBack(found, Comparison.Rigor.READING_COPY, () -> fail(reason));
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  /** The file for which a write was refused. If it may not be looked at, that refusal stands. */
  static @Nullable Entry whatIsInTheWay(TaskGroup tasks, Store target, String path)
      throws StoreException {
    try {
      return tasks.statFile(target, path);
    } catch (StoreException e) {
      if (!e.lacksRight()) {
        throw e;
      }
      throw new StoreException(
          StoreException.Kind.PRECONDITION_FAILED,
          target.uri(path),
          "the name is taken, and these credentials may not look at what has it. Allow reading to compare the two, or add --no-clobber to keep it or --overwrite to replace it.",
          e);
    }
  }

  private void readBack(Entry copy, Comparison.Rigor rigor, Runnable ifDifferent) {
    new Comparison(
            tasks(),
            rigor,
            verdict -> {
              if (verdict.isEqual()) {
                client.done(
                    new Receipt(Verification.READ_BACK, copy.version(), verdict.checksum()));
              } else {
                ifDifferent.run();
              }
            })
        .ofFiles(
            new Comparison.Side(source(), file(), this::fail),
            new Comparison.Side(target(), copy, this::fail));
  }

  private void copiedByServer(ServerCopy.Result result) {
    Receipt receipt = result.receipt();
    if (receipt != null) {
      published(receipt, receipt.checksum());
    } else if (order.attributePolicy().replacement() != null) {
      fail(StoreException.invalid(targetUri(), "the server cannot change its metadata."));
    } else {
      sendBytes(/* byServer= */ false);
    }
  }

  private void sendBytes(boolean byServer) {
    try {
      if (file().size() > target().traits().parts().aboveBytes() && !onlyWhole) {
        CopiedContent.start(this, byServer);
      } else {
        tasks().run(new WholeWrite(order), this, this::sentWhole, this::notPublished);
      }
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private void sentWhole(WholeWrite.Result result) {
    Receipt receipt = result.receipt();
    try {
      SharedDisk.requireWritten(destination, path, file().size(), receipt.version());
    } catch (StoreException e) {
      fail(e);
      return;
    }
    client.writtenWith(result.preserved());
    published(receipt, receipt.checksum());
  }

  void requireMatch(Checksum stored, Checksums read) throws StoreException {
    sourceCheck.require(stored, read);
  }

  /** The file is under its name. If the store checked nothing, it is compared now. */
  public void published(Receipt receipt, @Nullable Checksum content) {
    boolean mustRead = reused && client.readsEarlierBytes();
    reused = false;
    if (receipt.verification() != Verification.NONE && !mustRead) {
      client.done(new Receipt(receipt.verification(), receipt.version(), content));
      return;
    }
    published = true;
    if (!receipt.version().isEmpty()) {
      written.add(receipt.version());
    }
    try {
      Entry copy = tasks().statFile(target(), path);
      if (copy == null || copy.size() != file().size()) {
        resendDamaged(receipt, copy);
        return;
      }
      if (isOurs(receipt, copy)) {
        client.wroteUnverified(copy);
      }
      readBack(
          copy,
          mustRead ? Comparison.Rigor.READING_COPY : Comparison.Rigor.USUAL,
          () -> resendDamaged(receipt, copy));
    } catch (StoreException | RuntimeException e) {
      fail(e);
    }
  }

  private boolean isOurs(Receipt receipt, Entry found) {
    return receipt.version().isEmpty() || written.contains(found.version());
  }

  private void resendDamaged(Receipt receipt, @Nullable Entry found) {
    published = false;
    differing = found;
    if (found == null || isOurs(receipt, found)) {
      order = order.over(found);
    } else {
      sends = MAX_SENDS;
    }
    resendIfDamaged(
        new StoreException(
            StoreException.Kind.CORRUPT,
            targetUri(),
            "the copy did not read back the same. Check the network."));
  }

  void resendIfDamaged(StoreException failure) {
    if (failure.kind() == StoreException.Kind.CORRUPT && sends < MAX_SENDS) {
      send();
    } else if (!onlyWhole
        && target().has(SinglePutFallback.class)
        && target().as(SinglePutFallback.class).takesOnlyWhole(path, file().size(), failure)) {
      onlyWhole = true;
      send();
    } else {
      notPublished(failure);
    }
  }

  private void fail(Exception failure) {
    StoreException reason = StoreException.explaining(sourceUri(), failure);
    Entry found = differing;
    if (published) {
      reason = reason.adding("The copy was written, but is not verified.");
    } else if (found != null && !written.contains(found.version())) {
      reason = reason.adding("What has the name differs, but stays, since it may be another's.");
    } else if (found != null) {
      try {
        retrier().cleanUp(targetUri(), attempt -> deleteIfStillThere(found));
      } catch (StoreException cleanup) {
        reason =
            reason.adding(
                "The damaged copy " + targetUri() + " could not be removed: " + cleanup.reason());
      }
    }
    client.failed(reason);
  }

  private void deleteIfStillThere(Entry damaged) throws StoreException {
    Entry now = target().stat(path);
    if (now != null && now.isFile() && now.version().equals(damaged.version())) {
      ConditionalDelete.deleteVersion(target(), now);
    }
  }

  /** Some of the copy is made of bytes that the target already had. */
  public void reusedBytes() {
    reused = true;
  }

  @Override
  public void timed(PartTimes part) {
    destination.progress().timed(part);
  }

  @Override
  public void sent(long bytes) {
    destination.progress().sent(bytes);
    advanced(bytes);
  }

  void advanced(long bytes) {
    client.advanced(bytes);
  }

  Growth growth() {
    return growth;
  }

  public CopySpec order() {
    return order;
  }

  Destination destination() {
    return destination;
  }

  Store source() {
    return source.store();
  }

  Entry file() {
    return source.entry();
  }

  Store target() {
    return destination.store();
  }

  String sourceUri() {
    return source.uri();
  }

  String targetPath() {
    return path;
  }

  String targetUri() {
    return target().uri(path);
  }

  TaskGroup tasks() {
    return destination.tasks();
  }

  Retrier retrier() {
    return tasks().retrier();
  }
}
