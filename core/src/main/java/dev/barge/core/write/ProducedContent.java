package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.backup.Backups;
import dev.barge.core.compare.Comparison;
import dev.barge.core.execute.Directory;
import dev.barge.core.execute.Transfers;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.transform.Recompression;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Part;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has one file made out of others until it is verified under its name. */
public final class ProducedContent {
  private static final int MAX_TRIES = 3;

  private final Transfers transfers;
  private final Destination destination;
  private final TaskGroup tasks;
  private final Store target;
  private final Directory parent;
  private final @Nullable Item replaced;
  private WriteSpec order;
  private final Consumer<Made> done;
  private final Consumer<StoreException> failed;
  private final long inputBytes;
  private final AtomicLong bytesReported = new AtomicLong();
  private final MadeUpload upload;
  private final int maxTries;
  private boolean large;
  private int tries;

  /**
   * A file that was made. In a dry run, the receipt proves nothing and there are no fingerprints.
   *
   * @param inputs of each input, as it was read
   */
  public record Made(Entry file, Receipt receipt, List<Fingerprint> inputs) {}

  /**
   * Where a file goes.
   *
   * @param name below the target
   * @param existing what it replaces
   */
  public record Spot(Directory parent, String name, @Nullable Entry existing) {
    String path() {
      return parent.path() + Names.last(name);
    }
  }

  /** Ends in one call to a callback, which must not throw. The inputs then count as done. */
  public static void start(
      Transfers transfers,
      Producer producer,
      Spot spot,
      Consumer<Made> done,
      Consumer<StoreException> failed) {
    new ProducedContent(transfers, producer, spot, null, Map.of(), done, failed).start();
  }

  public ProducedContent(
      Transfers transfers,
      Producer producer,
      Spot spot,
      @Nullable FileAttributes attributes,
      Map<String, String> tags,
      Consumer<Made> done,
      Consumer<StoreException> failed) {
    this.transfers = transfers;
    this.destination = transfers.destination();
    this.tasks = destination.tasks();
    this.target = destination.store();
    this.parent = spot.parent();
    Entry existing = spot.existing();
    this.replaced = existing == null ? null : new Item(spot.name(), existing, target, true);
    AttributePolicy attributePolicy =
        new AttributePolicy(
            parent.gate(),
            existing == null ? null : existing.access(),
            attributes,
            transfers.policy().contentType(),
            null);
    this.order =
        new WriteSpec(
            producer,
            target,
            spot.path(),
            attributePolicy,
            destination.owner(),
            destination.durable(),
            transfers.replacing(existing),
            tags);
    this.upload = new MadeUpload(destination, order);
    this.inputBytes = InputFiles.bytesOf(producer.inputs());
    this.maxTries = producer.isRepeatable() ? MAX_TRIES : 1;
    // What turns out too large for one step is made again, if it can be.
    this.large =
        (producer.isRepeatable() ? inputBytes : producer.likelyBytes())
            > target.traits().parts().aboveBytes();
    this.done = done;
    this.failed = failed;
  }

  public void start() {
    try {
      transfers.prepare(parent);
      transfers.ensure(parent);
      Backups backups = transfers.backups();
      if (transfers.policy().dryRun()) {
        estimate();
      } else if (replaced != null && backups != null) {
        backups.copy(replaced, this::make, failed);
      } else {
        make();
      }
    } catch (StoreException | RuntimeException e) {
      failed.accept(StoreException.explaining(order.uri(), e));
    }
  }

  private void estimate() {
    List<Item> inputs = order.producer().inputs();
    long parts = large ? 2 + inputBytes / target.traits().partBytes(inputBytes) : 1;
    long companions = order.producer() instanceof Recompression ? 0 : 1;
    destination
        .progress()
        .requested(
            inputs.stream().mapToLong(input -> input.store().traits().requests().toRead()).sum(),
            (parts + companions) * target.traits().requests().toWrite());
    done.accept(
        new Made(
            Entry.file(order.path(), inputBytes, 0, "", null),
            new Receipt(Verification.NONE, ""),
            List.of()));
  }

  private void make() {
    try {
      tries++;
      if (large) {
        upload.begin(order);
      }
    } catch (StoreException | RuntimeException e) {
      stop(e);
      return;
    }
    tasks.run(new ProduceTask(order, upload.begun()), new Gauge(), this::made, this::stop);
  }

  private void made(ProduceTask.Result result) {
    try {
      Receipt receipt = result.receipt();
      if (receipt != null) {
        upload.abort();
        SharedDisk.requireWritten(destination, order.path(), result.size(), receipt.version());
        check(result, receipt);
      } else if (result.parts().isEmpty() && !order.producer().isRepeatable()) {
        throw StoreException.invalid(
            order.uri(), "needs larger parts than it was begun with. Give --expected-size.");
      } else if (result.parts().isEmpty()) {
        upload.outgrown();
        large = true;
        make();
      } else {
        destination.progress().resumed(result.bytesResumed());
        check(result, upload.publish(result));
      }
    } catch (StoreException | RuntimeException e) {
      stop(e);
    }
  }

  /** The file is under its name. If the store checked nothing, it is compared now. */
  private void check(ProduceTask.Result result, Receipt receipt) throws StoreException {
    boolean mustRead = result.bytesResumed() > 0 && transfers.policy().readsEarlierCopies();
    if (receipt.verification() != Verification.NONE && !mustRead) {
      finish(result, receipt.verification(), receipt.version());
      return;
    }

    Entry found = tasks.statFile(target, order.path());
    if (found == null) {
      throw StoreException.vanished(order.uri());
    }
    new Comparison(
            tasks,
            mustRead ? Comparison.Rigor.READING_COPY : Comparison.Rigor.USUAL,
            verdict -> {
              if (verdict.isEqual() && found.size() == result.size()) {
                finish(result, Verification.READ_BACK, found.version());
              } else {
                mendDamaged(found, receipt);
              }
            })
        .withChecksum(
            result.crc32c(),
            new Comparison.Side(
                target,
                found,
                failure ->
                    fail(
                        StoreException.explaining(order.uri(), failure)
                            .adding("It was written, but is not verified."))));
  }

  private void mendDamaged(Entry found, Receipt receipt) {
    StoreException reason =
        new StoreException(
            StoreException.Kind.CORRUPT,
            order.uri(),
            "did not read back the same. Check the network.");
    if (receipt.version().isEmpty() || found.version().equals(receipt.version())) {
      order = order.replacing(found);
    }
    try {
      if (tries >= maxTries && found.version().equals(receipt.version())) {
        tasks
            .retrier()
            .cleanUp(order.uri(), attempt -> ConditionalDelete.deleteVersion(target, found));
      }
    } catch (StoreException cleanup) {
      reason = reason.adding("It could not be removed: " + cleanup.reason());
    }
    stop(reason);
  }

  private void finish(ProduceTask.Result result, Verification how, String version) {
    destination.progress().done(-bytesReported.get());
    transfers.notes().replaced(order.path());
    Backups backups = transfers.backups();
    if (backups != null) {
      backups.replaced(order.path());
    }
    done.accept(
        new Made(
            Entry.file(order.path(), result.size(), 0, version, null),
            new Receipt(how, version, result.crc32c()),
            result.inputs()));
  }

  private void stop(Exception failure) {
    StoreException reason = StoreException.explaining(order.uri(), failure);
    if (!reason.isAnswer() && order.producer().isRepeatable() && upload.isWorthKeeping()) {
      fail(reason.adding(PendingUpload.PARTS_KEPT));
      return;
    }
    reason = PendingUpload.abortAfter(reason, order.uri(), upload::abort);
    if (reason.kind() == StoreException.Kind.CORRUPT && tries < maxTries) {
      make();
    } else {
      fail(reason);
    }
  }

  private void fail(StoreException reason) {
    destination.progress().done(-bytesReported.get());
    failed.accept(reason);
  }

  /** Moves the job's progress on for as long as the file is being made. */
  private final class Gauge implements Meter, ProduceTask.PartLog {
    @Override
    public void sent(long bytes) {
      destination.progress().sent(bytes);
      long before = bytesReported.getAndUpdate(sum -> Math.min(inputBytes, sum + bytes));
      destination.progress().done(Math.min(bytes, inputBytes - before));
    }

    @Override
    public void timed(PartTimes part) {
      destination.progress().timed(part);
    }

    @Override
    public void wrote(int index, Part part) {
      upload.record(index, part);
    }
  }
}
