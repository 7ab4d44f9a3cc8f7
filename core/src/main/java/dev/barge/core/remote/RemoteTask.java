package dev.barge.core.remote;

import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.Throughput;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A task on the client, from its submission until its result. The dispatcher's lock guards it. */
final class RemoteTask<R> {
  /** When an application is killed its workers go one by one, and no task is to blame for that. */
  private static final long ONE_LOSS_NANOS = TimeUnit.SECONDS.toNanos(5);

  final long id;
  final Task<R> work;
  final Meter meter;
  final List<String> hosts;

  /** In bytes, with something for the task itself, so that counts are balanced too. */
  final long cost;

  private final Owner owner;
  private final Promise<R> result;

  long startNanos;

  /** When its pass was first seen to be cancelled, or 0. */
  long cancelledNanos;

  /** By the current worker. */
  long sent;

  private int losses;
  private long lossNanos;
  int recalls;
  boolean recalled;

  /** The worker on which it failed, before it was given a second chance. */
  @Nullable WorkerState failedOn;

  /** The pass that a task is for. */
  record Owner(Executor results, BooleanSupplier cancelled) {}

  RemoteTask(
      long id, Task<R> task, List<String> hosts, Meter meter, Owner owner, Promise<R> result) {
    this.id = id;
    this.work = task;
    this.hosts = hosts;
    this.meter = meter;
    this.cost = Throughput.BYTES_PER_TASK + task.size().bytes();
    this.owner = owner;
    this.result = result;
  }

  boolean isCancelled() {
    return owner.cancelled().getAsBoolean();
  }

  /** Its worker is lost. Returns how often that has now happened. */
  int countLoss(long nowNanos) {
    if (losses == 0 || nowNanos - lossNanos > ONE_LOSS_NANOS) {
      losses++;
      lossNanos = nowNanos;
    }
    return losses;
  }

  void sentSoFar(long total) {
    if (total > sent) {
      meter.sent(total - sent);
      sent = total;
    }
  }

  @SuppressWarnings("unchecked") // It is what this task returned.
  void succeed(Object returned, List<PartTimes> times) {
    owner
        .results()
        .execute(
            () -> {
              times.forEach(meter::timed);
              result.complete((R) returned);
            });
  }

  void fail(StoreException reason) {
    owner.results().execute(() -> result.fail(reason));
  }
}
