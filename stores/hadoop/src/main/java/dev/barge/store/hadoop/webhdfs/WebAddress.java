package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Origin;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopSite;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils;

/**
 * Where a namespace's NameNodes, or its gateway, listen.
 *
 * @param authority as the user wrote it
 * @param origins several for a nameservice
 */
record WebAddress(String scheme, String authority, List<Origin> origins, boolean nameservice) {
  private static final int HTTP_PORT = 9870;
  private static final int HTTPS_PORT = 9871;

  static WebAddress of(Location location, Configuration configuration, Settings settings)
      throws StoreException {
    String scheme = location.scheme();
    if (location.login() != null) {
      throw StoreException.invalid(
          location.toString(), "takes no password. Set HADOOP_USER_NAME, or use Kerberos.");
    }
    String authority = HadoopSite.authority(location, configuration, settings);
    if (authority.isEmpty()) {
      throw StoreException.invalid(
          location.toString(), "names no NameNode. Write " + scheme + "://HOST:PORT/PATH.");
    }
    boolean secure = scheme.equals("swebhdfs");
    String key = "dfs.namenode." + (secure ? "https" : "http") + "-address." + authority;
    List<String> keys = new ArrayList<>();
    for (String id :
        StringUtils.getTrimmedStrings(
            HadoopSite.traced("dfs.ha.namenodes." + authority, configuration, settings))) {
      keys.add(key + "." + id);
    }
    if (keys.isEmpty() && configuration.get(key) != null) {
      keys.add(key);
    }
    List<Origin> origins = new ArrayList<>();
    for (String each : keys) {
      String address = HadoopSite.traced(each, configuration, settings);
      if (address.isEmpty()) {
        throw StoreException.invalid(each, "must be set, to reach " + location + ".");
      }
      origins.add(origin(address, secure, each));
    }
    if (keys.isEmpty()) {
      origins.add(origin(authority, secure, location.toString()));
    }
    return new WebAddress(scheme, authority, List.copyOf(origins), !keys.isEmpty());
  }

  private static Origin origin(String address, boolean secure, String what) throws StoreException {
    URI uri = Origin.parse(address, secure, what);
    int usual = secure ? HTTPS_PORT : HTTP_PORT;
    return new Origin(secure, Origin.of(uri).host(), uri.getPort() < 0 ? usual : uri.getPort());
  }

  boolean secure() {
    return origins.get(0).secure();
  }

  String root() {
    return scheme + "://" + authority + "/";
  }

  /** By address, since two clusters may give their nameservices one name. */
  String identity() {
    return origins.stream()
        .map(origin -> origin.host() + ":" + origin.port())
        .sorted()
        .collect(Collectors.joining(",", scheme + "://", ""));
  }
}
