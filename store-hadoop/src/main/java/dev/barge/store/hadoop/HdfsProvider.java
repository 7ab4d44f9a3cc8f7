package dev.barge.store.hadoop;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;

/** Opens {@code hdfs:} URIs. */
public final class HdfsProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("hdfs");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    return new HdfsStore(HdfsClient.connect(location, settings));
  }
}
