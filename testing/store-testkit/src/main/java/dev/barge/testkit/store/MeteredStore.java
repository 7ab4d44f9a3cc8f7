package dev.barge.testkit.store;

import dev.barge.store.Location;
import dev.barge.store.Providers;
import dev.barge.store.RequestGate;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A store, and the bytes that it says it has read for its own use. */
public final class MeteredStore implements RequestGate, AutoCloseable {
  public final AtomicLong received = new AtomicLong();
  public final AtomicLong requests = new AtomicLong();
  public final Store store;

  public MeteredStore(String uri, Map<String, String> given) throws StoreException {
    Settings settings = new Settings(given, Map.of(), Map.of(), new Secrets()).through(this);
    Location location = Location.parse(uri, settings.secrets());
    store = Providers.of(location, settings).open(location, settings);
  }

  @Override
  public void pass(int count) {
    requests.addAndGet(count);
  }

  @Override
  public void received(int bytes) {
    received.addAndGet(bytes);
  }

  @Override
  public void close() {
    store.close();
  }
}
