package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.store.BoundedCache;
import dev.barge.store.Names;
import dev.barge.store.Threads;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Spares small files the NameNode's redirect. A DataNode serves any path, as a client of the
 * NameNode that the redirect names, so one redirect does for like requests in the same directory.
 */
final class Redirects {
  /** Then the NameNode chooses again, which spreads the load. */
  private static final int MAX_USES = 32;

  private final BoundedCache<Key, Slot> slots = new BoundedCache<>(1000);
  private volatile boolean fromDataNodes = true;

  /** What a NameNode said. */
  sealed interface Answer {}

  record Reply(Response response) implements Answer {}

  record Redirect(Origin from, String location) implements Answer {}

  private record Key(
      String op, String directory, Map<String, String> parameters, @Nullable String token) {}

  private static final class Slot {
    /** A directory's files start together, and would otherwise all ask. */
    private final Lock asking = new ReentrantLock();

    private @Nullable Redirect redirect;
    private int uses;
  }

  Answer answer(Request request, @Nullable String token, Call<Answer> question) throws IOException {
    if (!fromDataNodes) {
      return question.run();
    }

    Key key = new Key(request.op(), Names.parent(request.path()), request.parameters(), token);
    Slot slot = slots.get(key, Slot::new);
    Threads.block(slot.asking::lockInterruptibly);
    try {
      if (slot.redirect != null && ++slot.uses <= MAX_USES) {
        return slot.redirect;
      }
      Answer answer = question.run();
      if (answer instanceof Redirect to && to.location().contains("&namenoderpcaddress=")) {
        slot.redirect = to;
        slot.uses = 1;
      } else {
        // A gateway, whose redirects may hold for one path alone.
        fromDataNodes = false;
      }
      return answer;
    } finally {
      slot.asking.unlock();
    }
  }

  /** After a failure, since the DataNode may be gone. */
  void forget() {
    slots.clear();
  }
}
