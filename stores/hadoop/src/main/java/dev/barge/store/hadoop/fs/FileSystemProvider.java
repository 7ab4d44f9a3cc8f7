package dev.barge.store.hadoop.fs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens {@code viewfs:}, OSS-HDFS, and any scheme for which the user has a Hadoop file system. */
public final class FileSystemProvider implements StoreProvider {
  @Override
  public List<String> schemes() {
    return List.of("viewfs");
  }

  @Override
  public boolean claims(Location location, Settings settings) throws StoreException {
    return ossHdfs(location, settings) != null;
  }

  @Override
  public boolean triesOtherSchemes() {
    return true;
  }

  @Override
  public Store open(Location location, Settings settings) throws StoreException {
    OssHdfsAddress address = ossHdfs(location, settings);
    return address == null
        ? FsStores.open(location, settings)
        : OssHdfs.open(address, location, settings);
  }

  private static @Nullable OssHdfsAddress ossHdfs(Location location, Settings settings)
      throws StoreException {
    return location.scheme().equals("oss") ? OssHdfsAddress.of(location, settings) : null;
  }
}
