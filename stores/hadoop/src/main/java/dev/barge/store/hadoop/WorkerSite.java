package dev.barge.store.hadoop;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** The client's Hadoop configuration, as it goes to workers. */
final class WorkerSite {
  private static final String NAME = "the Hadoop configuration";
  private static final String TEMPORARY = "hadoop.tmp.dir";

  /** Set only on a worker, so what builds on it is filled in there. */
  private static final String OWN_DIRECTORY = "barge.worker.directory";

  /** These describe the client's machine: its sockets, network cards, scripts and logins. */
  private static final Pattern CLIENT_ONLY =
      Pattern.compile(
          "dfs\\.client\\.(read\\.shortcircuit|use\\.legacy\\.blockreader\\.local|domain\\.socket\\.data\\.traffic|local\\.interfaces)"
              + "|dfs\\.domain\\.socket\\.path|fs\\.client\\.resolve\\.topology\\.enabled|net\\.topology\\..*"
              + "|hadoop\\.token\\.files|hadoop\\.tokens|ssl\\.client\\..*(location|password)");

  /**
   * Hadoop makes its plug-ins by reflection, so they find their side by a name in the
   * configuration.
   */
  private static final Map<String, Settings> SIDES = new ConcurrentHashMap<>();

  private WorkerSite() {}

  static void offer(Configuration site, Settings settings) {
    Configuration asRead = new Configuration(site);
    settings.client().offer(NAME, unused -> values(new Configuration(asRead)));
    ClientKeyStores.offer(asRead, settings);
  }

  /** Variables such as {@code ${env.HOME}} are filled in here, with the client's values. */
  private static Map<String, String> values(Configuration site) {
    site.set(TEMPORARY, "${" + OWN_DIRECTORY + "}");
    Map<String, String> values = new HashMap<>();
    for (Map.Entry<String, String> setting : site) {
      if (!CLIENT_ONLY.matcher(setting.getKey()).matches()) {
        values.put(setting.getKey(), expanded(site, setting));
      }
    }
    // Connectors' own defaults build on this one.
    values.putIfAbsent("user.name", System.getProperty("user.name"));
    return values;
  }

  private static String expanded(Configuration site, Map.Entry<String, String> setting) {
    try {
      return Objects.requireNonNullElse(site.get(setting.getKey()), setting.getValue());
    } catch (IllegalStateException circular) {
      // It fails whoever uses it, as on the client.
      return setting.getValue();
    }
  }

  static Configuration fetch(Settings settings) throws StoreException {
    Map<String, String> values = settings.client().<Map<String, String>>query(NAME).ask("");
    String side = "side" + UUID.randomUUID();
    SIDES.put(side, settings);
    Configuration site = new Configuration(false);
    // What the client could not fill in must not be filled in from the node's environment.
    site.setRestrictSystemProperties(true);
    values.forEach((key, value) -> site.set(key, ClientSecrets.inPlaceOf(key, value, side)));
    site.set(OWN_DIRECTORY, WorkerDirectory.get().toString());
    site.set("java.io.tmpdir", "${" + OWN_DIRECTORY + "}");
    ClientKeyStores.use(site, side);
    return site;
  }

  static Settings side(String name) {
    return Objects.requireNonNull(SIDES.get(name));
  }
}
