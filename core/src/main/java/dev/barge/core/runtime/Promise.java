package dev.barge.core.runtime;

import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.store.Threads;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The result of work that may end on another thread, or on a cluster. Each stage runs on the thread
 * that ends the one before, so no worker waits for another.
 *
 * <p>Unlike a {@link CompletableFuture}, its stages may throw checked exceptions, and an {@link
 * Error} is not taken for one file's failure. It has one next stage.
 */
public final class Promise<T> {
  private volatile @Nullable T value;
  private @Nullable Exception failure;
  private @Nullable Runnable next;

  /** The first stage. */
  public interface Start<T> {
    Promise<T> run() throws StoreException;
  }

  public static <T> Promise<T> of(T value) {
    Promise<T> kept = new Promise<>();
    kept.complete(value);
    return kept;
  }

  public static <T> Promise<T> failed(Exception failure) {
    Promise<T> broken = new Promise<>();
    broken.fail(failure);
    return broken;
  }

  /** Runs the stage at once. What it throws becomes the failure. */
  public static <T> Promise<T> start(Start<T> stage) {
    try {
      return stage.run();
    } catch (StoreException | RuntimeException e) {
      return failed(e);
    }
  }

  public void complete(T result) {
    end(Objects.requireNonNull(result), null);
  }

  public void fail(Exception reason) {
    end(null, reason);
  }

  private void end(@Nullable T result, @Nullable Exception reason) {
    Runnable waiting;
    synchronized (this) {
      if (value != null || failure != null) {
        throw new IllegalStateException("It has ended before");
      }
      value = result;
      failure = reason;
      waiting = next;
    }
    if (waiting != null) {
      waiting.run();
    }
  }

  public <R> Promise<R> then(StoreFunction<T, Promise<R>> stage) {
    T kept = value;
    if (kept != null) {
      return start(() -> stage.apply(kept));
    }
    Promise<R> after = new Promise<>();
    whenDone(result -> after.follow(() -> stage.apply(result)), after::fail);
    return after;
  }

  /** Goes on in one of two ways. The second does not hear of a failure of the first. */
  public <R> Promise<R> then(
      StoreFunction<T, Promise<R>> stage,
      String uri,
      StoreFunction<StoreException, Promise<R>> onFailure) {
    if (value != null) {
      return then(stage);
    }
    Promise<R> after = new Promise<>();
    whenDone(
        result -> after.follow(() -> stage.apply(result)),
        reason -> after.follow(() -> onFailure.apply(StoreException.explaining(uri, reason))));
    return after;
  }

  public <R> Promise<R> map(StoreFunction<T, R> stage) {
    return then(result -> of(stage.apply(result)));
  }

  /** Goes on from a failure. One that no store foresaw is said to be about the URI. */
  public Promise<T> recover(String uri, StoreFunction<StoreException, Promise<T>> stage) {
    return value != null ? this : then(Promise::of, uri, stage);
  }

  private void follow(Start<T> stage) {
    start(stage).whenDone(this::complete, this::fail);
  }

  /** Ends the chain with one of the callbacks, which must not throw. */
  public void whenDone(Consumer<T> onResult, Consumer<Exception> onFailure) {
    synchronized (this) {
      if (value == null && failure == null) {
        next = () -> whenDone(onResult, onFailure);
        return;
      }
    }
    if (failure != null) {
      onFailure.accept(failure);
    } else {
      onResult.accept(Objects.requireNonNull(value));
    }
  }

  /** Not for a worker, whose turn the work may need. */
  public T await() throws StoreException {
    CompletableFuture<T> result = new CompletableFuture<>();
    whenDone(result::complete, result::completeExceptionally);
    return Threads.await(result);
  }
}
