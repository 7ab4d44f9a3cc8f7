package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import dev.barge.store.hadoop.HadoopSite;
import dev.barge.store.hadoop.fs.OverloadedHdfs;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Opens {@code hdfs:} URIs. */
public final class HdfsProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("hdfs");
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    Configuration configuration = HadoopSite.read(settings);
    String type = HadoopSite.traced("fs.hdfs.impl", configuration, settings);
    if (!type.isEmpty()
        && !type.equals("org.apache.hadoop.hdfs.DistributedFileSystem")
        && OverloadedHdfs.applies(type, location, configuration, settings)) {
      return OverloadedHdfs.open(type, location, settings);
    }
    return new HdfsStore(HdfsClient.connect(location, configuration, settings));
  }
}
