package dev.barge.core.merging;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.execute.Directory;
import dev.barge.core.execute.StepRunner;
import dev.barge.core.execute.TargetWriter;
import dev.barge.core.list.Item;
import dev.barge.core.lock.Locks;
import dev.barge.core.report.Action;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Promise;
import dev.barge.core.text.FileTally;
import dev.barge.core.write.Destination;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Access;
import dev.barge.store.Checksum;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Has merged files made, and reports their members. */
final class OutputWriter {
  /** About what a member takes in memory, with room for all else. */
  private static final long HEAP_BYTES_PER_MEMBER = 4096;

  private final MergeContext context;
  private final Catalog catalog;
  private final MergedFiles records;
  private final StepRunner runner;
  private final OutputDirectories directories;
  private final Locks locks;

  private final Semaphore room =
      new Semaphore(
          (int)
              Math.max(
                  MergeRecord.MAX_MEMBERS,
                  Math.min(1 << 24, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_MEMBER)));
  private final long listedNanos = System.nanoTime();
  private final AtomicLong made = new AtomicLong();
  private final AtomicLong merged = new AtomicLong();

  OutputWriter(
      MergeContext context,
      Catalog catalog,
      MergedFiles records,
      StepRunner runner,
      OutputDirectories directories,
      Locks locks) {
    this.context = context;
    this.catalog = catalog;
    this.records = records;
    this.runner = runner;
    this.directories = directories;
    this.locks = locks;
  }

  /**
   * Queues work on so many members, once few enough are in memory. It must run its argument at its
   * end.
   */
  void submit(int members, Consumer<Runnable> work) throws StoreException {
    Threads.block(
        () -> {
          while (!room.tryAcquire(members, 1, TimeUnit.SECONDS)) {
            // This fails if the job was stopped, or a worker has crashed.
            context.tasks().submit(() -> {});
          }
        });
    context.tasks().submit(() -> work.accept(() -> room.release(members)));
  }

  /**
   * Makes a merged file. If that fails, its members have no outcomes yet.
   *
   * @param moved whether a member is to be recorded as moved
   * @param replaced the merged file that it is to replace
   * @param made is run once the file is under its name
   */
  void make(
      String name,
      MergeRecord.Terms terms,
      List<Item> members,
      Predicate<Item> moved,
      @Nullable Entry replaced,
      Runnable made,
      Consumer<StoreException> failed)
      throws StoreException {
    String home = Names.parent(name);
    String record = MergeNames.recordOf(name) + (replaced == null ? "" : MergeNames.NEXT);
    List<Item> inputs = new ArrayList<>();
    List<MergeRecord.Source> sources = new ArrayList<>();
    long settleMillis = 0;
    for (Item member : members) {
      context.mark(Layout.markFor(name, member.name()));
      inputs.add(shielded(member, home));
      sources.add(MergeRecord.Source.of(member, moved.test(member)));

      settleMillis =
          Math.max(settleMillis, CoarseClock.settleMillis(member.store(), member.entry()));
    }
    long settledMillis = settleMillis;
    Join join =
        new Join(
            inputs,
            sources,
            terms,
            context.doubtsHeaders(),
            context.path(record),
            Objects.requireNonNull(terms.base(record)));
    Directory parent = directories.at(home);
    submit(
        members.size(),
        end ->
            Promise.start(
                    () -> {
                      Threads.sleep(settledMillis, listedNanos);
                      requireLocked();
                      return runner.produce(join, parent, name, replaced);
                    })
                .whenDone(
                    result -> {
                      made.run();
                      finish(name, record, members, result);
                      end.run();
                    },
                    failure -> {
                      failed.accept(StoreException.explaining(context.uri(name), failure));
                      end.run();
                    }));
  }

  /** A member that leaves its directory leaves what shields it there. */
  private Item shielded(Item member, String home) throws StoreException {
    Entry entry = member.entry();
    Access access = entry.access();
    for (String directory = Names.parent(member.name());
        access != null && !home.startsWith(directory);
        directory = Names.parent(directory)) {
      Item source = catalog.inSource(directory);
      Access parentAccess = source == null ? null : source.entry().access();
      access = parentAccess == null ? access : access.behind(parentAccess);
    }
    return new Item(
        member.name(),
        Entry.file(entry.path(), entry.size(), entry.modifiedMillis(), entry.version(), access),
        member.store());
  }

  private void finish(
      String name, String record, List<Item> members, TargetWriter.Produced result) {
    boolean replaced = record.endsWith(MergeNames.NEXT);
    Receipt receipt = result.receipt();
    Checksum crc32c = receipt.checksum();
    catalog.addToTarget(new Item(name, result.file(), context.target()), Catalog.Role.OUTPUT);
    try {
      if (crc32c != null) {
        records.remember(name, receipt.version(), crc32c);
        if (replaced) {
          records.rewrite(record, Map.of());
        }
      }
    } catch (StoreException e) {
      members.forEach(member -> catalog.fail(member, e));
      return;
    }
    made.incrementAndGet();
    merged.addAndGet(members.size());
    for (int i = 0; i < members.size(); i++) {
      Checksum content = crc32c == null ? null : result.inputs().get(i).checksum();
      holds(
          replaced ? Action.REPLACED : Action.COPIED,
          members.get(i),
          name,
          result.file(),
          receipt.verification(),
          content);
    }
  }

  /** Makes a hidden copy of a merged file beside it, as private as the file. */
  Item duplicate(Item file) throws StoreException {
    String name = Names.parent(file.name()) + ".old-" + Names.last(file.name());
    Destination real = runner.destination();
    Destination uncounted =
        new Destination(
            context.tasks(),
            context.target(),
            new Progress(),
            real.uploads(),
            real.owner(),
            /* durable= */ true);
    FileWrite.copy(uncounted, file, context.path(name), AttributePolicy.PLAIN, null).await();
    return context.requireFile(name);
  }

  /** Reports a member of a verified file, and lets a move delete it. */
  void holds(
      Action action,
      Item member,
      String output,
      Entry file,
      Verification how,
      @Nullable Checksum content) {
    try {
      requireLocked();
    } catch (StoreException e) {
      catalog.fail(member, e);
      return;
    }
    if (catalog.report(action, member, output, how, content)) {
      runner.verified(member, file);
    }
  }

  void tellOfMerged() {
    if (made.get() > 0) {
      context.tell(
          (context.job().dryRun() ? "Would merge " : "Merged ")
              + FileTally.files(merged.get())
              + " into "
              + made.get()
              + ".");
    }
  }

  private void requireLocked() throws StoreException {
    locks.stopIfLapsed();
    context.tasks().requireGoingOn();
  }
}
