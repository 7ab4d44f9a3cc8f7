package dev.barge.store;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The machine on which the user started the job, with its files, programs and roles. A store takes
 * all that it needs of them through this, so that it opens the same way on a worker, whose own
 * machine is never looked at. A worker can ask only for what the client's stores have offered.
 *
 * <p>Answers cross the network, so they consist of the JDK's strings, numbers, lists, maps and byte
 * arrays. They are never null.
 */
public final class ClientMachine {
  private final @Nullable Line line;
  private final Map<String, Inquiry<?>> offered = new ConcurrentHashMap<>();

  /** A worker's way to the client, where it leads to {@link Settings#tellWorker}. */
  public interface Line {
    Object ask(String name, String detail) throws StoreException;
  }

  /** Finds something out. */
  public interface Fact<T> {
    T find() throws StoreException;
  }

  /** Finds something out, given a detail that it must not trust. */
  public interface Inquiry<T> {
    T ask(String detail) throws StoreException;
  }

  ClientMachine(@Nullable Line line) {
    this.line = line;
  }

  /** Whether this process is a worker. */
  public boolean isRemote() {
    return line != null;
  }

  /** Finds a fact now, on the client. Workers get that same answer, whenever they start. */
  public <T> T settle(String name, Fact<T> fact) throws StoreException {
    if (isRemote()) {
      return this.<T>inquiry(name).ask("");
    }
    T found = fact.find();
    offer(name, unused -> found);
    return found;
  }

  /** Has the client answer workers anew each time, on any thread. Call it as the store opens. */
  public void offer(String name, Inquiry<?> inquiry) {
    offered.put(name, inquiry);
  }

  /** A worker's way to what the client offers under this name. */
  @SuppressWarnings("unchecked") // The same code made the offer.
  public <T> Inquiry<T> inquiry(String name) {
    return detail -> (T) Objects.requireNonNull(line).ask(name, detail);
  }

  Object answer(String name, String detail) throws StoreException {
    Inquiry<?> inquiry = offered.get(name);
    if (inquiry == null) {
      throw notGiven(name);
    }
    return inquiry.ask(detail);
  }

  static StoreException notGiven(String name) {
    return StoreException.invalid(
        name, "is not given to workers, since none of the client's stores uses it.");
  }
}
