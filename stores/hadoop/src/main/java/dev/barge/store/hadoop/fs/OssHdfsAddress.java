package dev.barge.store.hadoop.fs;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A bucket of Alibaba's OSS-HDFS service. Telling one from plain OSS loads nothing of Hadoop. */
record OssHdfsAddress(String bucket, String endpoint) {
  private static final String SERVICE = ".oss-dls.";

  /** Null if the location is in plain OSS. The URI's own endpoint beats those in the settings. */
  static @Nullable OssHdfsAddress of(Location location, Settings settings) throws StoreException {
    String[] host = location.authority().split("\\.", 2);
    String endpoint = host.length > 1 ? host[1] : null;
    if (endpoint == null) {
      Settings.Value value = settings.find(keys(host[0], "endpoint"));
      endpoint = value == null ? "" : value.text().replaceAll("^\\w+://|/+$", "");
    }
    endpoint = endpoint.toLowerCase(Locale.ROOT);
    return endpoint.contains(SERVICE) ? new OssHdfsAddress(host[0], endpoint) : null;
  }

  /** The bucket's own key, then the general one. */
  static List<String> keys(String bucket, String name) {
    return List.of("fs.oss.bucket." + bucket + "." + name, "fs.oss." + name);
  }
}
