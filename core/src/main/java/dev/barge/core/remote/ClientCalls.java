package dev.barge.core.remote;

import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A worker's calls to the client that are not yet answered. */
final class ClientCalls {
  private final Consumer<Message> sender;
  private final AtomicLong ids = new AtomicLong();
  private final Map<Long, CompletableFuture<Message.Response>> pending = new ConcurrentHashMap<>();

  ClientCalls(Consumer<Message> sender) {
    this.sender = sender;
  }

  /** Waits for the answer, or until the thread is interrupted. */
  @SuppressWarnings("unchecked") // It is what this call returned.
  <R> R ask(ClientCall<R> call) throws StoreException {
    long id = ids.incrementAndGet();
    CompletableFuture<Message.Response> reply = new CompletableFuture<>();
    pending.put(id, reply);
    try {
      sender.accept(new Message.Request(id, call));
      Message.Response response = Threads.await(reply);
      if (response.failure() != null) {
        throw response.failure();
      }
      return (R) Objects.requireNonNull(response.value());
    } finally {
      pending.remove(id);
    }
  }

  void complete(Message.Response response) {
    CompletableFuture<Message.Response> reply = pending.get(response.id());
    if (reply != null) {
      reply.complete(response);
    }
  }
}
