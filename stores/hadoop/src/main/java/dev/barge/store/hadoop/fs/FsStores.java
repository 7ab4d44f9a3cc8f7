package dev.barge.store.hadoop.fs;

import dev.barge.http.PercentEncoding;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopSite;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;

/** Opens the store for a location in a Hadoop file system. */
final class FsStores {
  private FsStores() {}

  static Store open(Location location, Settings settings) throws StoreException {
    return FileSystems.store(
        location,
        settings,
        fileSystems -> {
          Configuration configuration = fileSystems.configuration();
          String scheme = location.scheme();
          String authority = HadoopSite.authority(location, configuration, settings);
          String name = scheme + "://" + authority;
          FileSystem files = fileSystems.open(uri(location, authority));
          FsAdapter fs =
              scheme.equals("viewfs") && files instanceof ViewFileSystem table
                  ? new ViewFsAdapter(table, fileSystems)
                  : fileSystems.adapter(files);
          // Buckets of one name at two endpoints are two stores.
          String endpoint =
              configuration.getTrimmed(
                  "fs." + scheme + ".bucket." + authority + ".endpoint",
                  configuration.getTrimmed("fs." + scheme + ".endpoint", ""));
          String identity =
              name.toLowerCase(Locale.ROOT) + (endpoint.isEmpty() ? "" : " at " + endpoint);
          return new FsStore(fs, name + "/", identity, settings);
        });
  }

  private static URI uri(Location location, String authority) throws StoreException {
    Location.Login login = location.login();
    String user =
        login == null ? "" : login.id() + ":" + PercentEncoding.encode(login.secret()) + "@";
    try {
      return new URI(location.scheme() + "://" + user + authority + "/");
    } catch (URISyntaxException e) {
      throw StoreException.invalid(
          location.toString(), "is not a valid URI: " + e.getReason() + ".");
    }
  }
}
