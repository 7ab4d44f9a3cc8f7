package dev.barge.testkit.memory;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Predicate;

/** What befalls the requests of one kind. Narrow it first; its last call says what happens. */
public final class Fault {
  /** A step of the test, such as another program's write. */
  public interface Action {
    void run() throws IOException;
  }

  private final Operation operation;
  private Predicate<String> paths = path -> true;
  private long spared;
  private long limit = Long.MAX_VALUE;
  private long matches;
  private volatile Effect before = uri -> {};
  private volatile Effect after = uri -> {};

  private interface Effect {
    void on(String uri) throws StoreException;
  }

  Fault(Operation operation) {
    this.operation = operation;
  }

  public Fault path(String path) {
    return paths(path::equals);
  }

  public synchronized Fault paths(Predicate<String> chosen) {
    paths = chosen;
    return this;
  }

  /** Lets so many matching requests pass first. */
  public synchronized Fault after(int requests) {
    spared = requests;
    return this;
  }

  public synchronized Fault times(int requests) {
    limit = requests;
    return this;
  }

  /** The request fails, and has no effect. */
  public Fault fail(StoreException.Kind kind) {
    before =
        uri -> {
          throw new StoreException(kind, uri, "an injected fault.");
        };
    return this;
  }

  /** The request takes effect, and the caller sees an outage. */
  public Fault loseReply() {
    after =
        uri -> {
          throw new StoreException(StoreException.Kind.UNAVAILABLE, uri, "the reply was lost.");
        };
    return this;
  }

  /** The request waits while the action runs on its thread, and then goes on. */
  public Fault first(Action action) {
    before =
        uri -> {
          try {
            action.run();
          } catch (StoreException e) {
            throw e;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    return this;
  }

  /** How many requests it has struck. */
  public synchronized long hits() {
    return Math.min(limit, Math.max(0, matches - spared));
  }

  synchronized boolean strikes(Request request) {
    if (request.operation() != operation || !paths.test(request.path())) {
      return false;
    }
    matches++;
    return matches > spared && matches - spared <= limit;
  }

  void beforeRequest(String uri) throws StoreException {
    before.on(uri);
  }

  void afterRequest(String uri) throws StoreException {
    after.on(uri);
  }
}
