package dev.barge.testkit.objectstore;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The server's faults. A request runs every callback that matches it, and suffers the oldest other
 * fault that does.
 *
 * <pre>{@code
 * FaultRule rule = s3.faults().on(PUT_OBJECT).key("a").times(2).inject(Fault.slowDown());
 * }</pre>
 */
public final class Faults {
  private final List<FaultRule> rules = new CopyOnWriteArrayList<>();

  Faults() {}

  public Selection on(Operation first, Operation... others) {
    Set<Operation> operations = EnumSet.of(first, others);
    return onAnything().where(request -> operations.contains(request.operation()));
  }

  public Selection onAnything() {
    return new Selection();
  }

  public void clear() {
    rules.clear();
  }

  /** Runs the request's callbacks, and returns its fault. */
  @Nullable Fault prepare(S3Request request) throws InterruptedException {
    Fault chosen = null;
    for (FaultRule rule : rules) {
      if (rule.fault instanceof Fault.Before before) {
        if (rule.claim(request)) {
          run(before.callback(), request);
        }
      } else if (chosen == null && rule.claim(request)) {
        chosen = rule.fault;
      }
    }
    return chosen;
  }

  private static void run(Fault.Callback callback, S3Request request) throws InterruptedException {
    try {
      callback.run(request);
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("A test's callback failed", e);
    }
  }

  /** The requests that a fault will strike: all that match, unless limited by {@link #times}. */
  public final class Selection {
    private Predicate<S3Request> condition = request -> true;
    private long toSkip;
    private long times = Long.MAX_VALUE;

    private Selection() {}

    public Selection key(String key) {
      return where(request -> request.key().equals(key));
    }

    public Selection where(Predicate<S3Request> further) {
      condition = condition.and(further);
      return this;
    }

    /** Lets this many matching requests pass first. */
    public Selection after(int requests) {
      toSkip = requests;
      return this;
    }

    public Selection times(int count) {
      times = count;
      return this;
    }

    public FaultRule inject(Fault fault) {
      var rule = new FaultRule(fault, condition, toSkip, times);
      rules.add(rule);
      return rule;
    }
  }
}
