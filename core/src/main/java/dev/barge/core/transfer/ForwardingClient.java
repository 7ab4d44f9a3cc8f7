package dev.barge.core.transfer;

import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;

/** Stands between a copy and its client, to deal with how the copy ends. */
abstract class ForwardingClient implements FileCopy.Client {
  private final FileCopy.Client client;

  ForwardingClient(FileCopy.Client client) {
    this.client = client;
  }

  @Override
  public Dressing dressing() {
    return client.dressing();
  }

  @Override
  public void writtenWith(Preserved values) {
    client.writtenWith(values);
  }

  @Override
  public Precondition precondition() {
    return client.precondition();
  }

  @Override
  public void wroteUnverified(Entry file) {
    client.wroteUnverified(file);
  }

  @Override
  public boolean readsEarlierBytes() {
    return client.readsEarlierBytes();
  }

  @Override
  public void advanced(long bytes) {
    client.advanced(bytes);
  }
}
