package dev.barge.core.execute;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.transfer.ContentType;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import org.jspecify.annotations.Nullable;

/** Gives new attributes to a copy that is proven equal, without sending it. */
public final class AttributeUpdate {
  private final StepRunner runner;
  private final PendingStep.Transfer pending;
  private final Item source;
  private final TaskGroup tasks;
  private final Store target;
  private final Entry copy;
  private final @Nullable Checksum content;

  /**
   * How it ended.
   *
   * @param copy as it is by now
   * @param updated false if it cannot be put right in this way, and must be sent again
   */
  public record Result(Entry copy, boolean updated) {}

  /** {@code content} is the checksum of both files, if it is known. */
  AttributeUpdate(
      StepRunner runner, PendingStep.Transfer pending, Entry copy, @Nullable Checksum content) {
    this.runner = runner;
    this.pending = pending;
    this.source = pending.step().match().source();
    this.tasks = runner.tasks();
    this.target = runner.target();
    this.copy = copy;
    this.content = content;
  }

  /**
   * Prepares one in a file system.
   *
   * @param preserved null if those that the job preserves need nothing
   * @param corrected has the access that the copy is to be closed to, if any
   */
  Promise.Start<Result> inPlace(@Nullable FileAttributes preserved, @Nullable Attributes corrected)
      throws StoreException {
    Preserved values = preserved == null ? Preserved.NONE : preserved.wanted();
    Access closed = corrected == null ? null : corrected.access();
    Attributes wanted = Attributes.only(closed == null ? values : values.withMode(closed.mode()));
    return () -> set(wanted, preserved);
  }

  private Promise<Result> set(Attributes wanted, @Nullable FileAttributes preserved)
      throws StoreException {
    runner.directories().beforeStepIn(pending.parent());
    Entry now;
    try {
      now = tasks.setAttributes(target, copy, wanted);
    } catch (StoreException e) {
      if (preserved != null || !e.isAnswer() || e.kind() == StoreException.Kind.CHANGED) {
        throw e;
      }
      // A file that is another user's cannot be closed, but a new copy is.
      return Promise.of(new Result(copy, false));
    }
    if (preserved == null || !preserved.changes(copy).contains(Attribute.TIMES)) {
      return Promise.of(new Result(now, true));
    }
    // Setting the time wipes out the only trace of an edit that came just before.
    Threads.sleep(CoarseClock.settleMillis(target, now));
    Comparison again = new Comparison(tasks, CompareMode.USUAL, target, now);
    return (content != null ? again.with(content) : again.with(source))
        .map(verdict -> new Result(now, verdict.isEqual()));
  }

  /** Prepares one in a bucket, which changes metadata only by copying. */
  Promise.Start<Result> ofObject(
      @Nullable FileAttributes preserved, AttributeSync defaults, Attributes corrected)
      throws StoreException {
    AttributePolicy closing =
        new AttributePolicy(
            pending.parent().parentAccess(), copy.access(), preserved, ContentType.NONE, null);
    Attributes metadata =
        preserved == null
            ? corrected
            : preserved
                .forOldCopy(corrected)
                .withAccess(closing.access(preserved.ofSource().access()));
    AttributeAccess.requireRoom(target, copy.path(), metadata);
    return () ->
        FileWrite.copy(
                runner.destination(),
                new Item(source.name(), copy, target),
                copy.path(),
                AttributePolicy.exactly(metadata),
                copy)
            .map(
                receipt -> {
                  Entry now = receipt.file(copy.path(), copy.size());
                  // A server that ignores the new metadata answers just as one that takes it.
                  return new Result(
                      now,
                      defaults.areKeptBy(now, metadata)
                          && (preserved == null || preserved.areKeptBy(now)));
                })
            // An object in an archive class, or one that may not be read, can still be replaced.
            .recover(
                source.uri(),
                reason ->
                    reason.isAnswer()
                        ? Promise.of(new Result(copy, false))
                        : Promise.failed(reason));
  }
}
