package dev.barge.core.execute;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.write.FileWrite;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;

/** Stands between a copy and its client, to deal with how the copy ends. */
public abstract class ForwardingClient implements FileWrite.Client {
  private final FileWrite.Client client;

  public ForwardingClient(FileWrite.Client client) {
    this.client = client;
  }

  @Override
  public AttributePolicy attributePolicy() {
    return client.attributePolicy();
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
