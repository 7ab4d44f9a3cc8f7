package dev.barge.store.oci;

import dev.barge.http.Origin;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** Finds the server of a bucket. */
final class Endpoint {
  private static final String HOSTNAME = "client.hostname";
  private static final String REGION = "client.regionCodeOrId";

  private Endpoint() {}

  /** {@code instance} is null unless the credentials are the instance's. */
  static Origin resolve(
      OciSettings settings, ConfigProfile profile, @Nullable InstanceMetadata instance, String uri)
      throws StoreException {
    String inUri = settings.bucket.region();
    if (inUri != null) {
      return in(Region.named(inUri, uri), settings);
    }
    Value set = settings.choose(HOSTNAME, REGION);
    if (set != null) {
      return settings.is(set, HOSTNAME)
          ? host(set)
          : in(Region.named(set.text(), set.key()), settings);
    }
    Region region = usualRegion(settings.settings(), profile);
    if (region != null) {
      return in(region, settings);
    }
    if (instance != null) {
      return in(instance.regionOrGiveUp(), settings);
    }
    throw StoreException.invalid(
        uri, "its region is not known. Set fs.oci." + REGION + ", or region in ~/.oci/config.");
  }

  private static @Nullable Region usualRegion(Settings settings, ConfigProfile profile)
      throws StoreException {
    String name = settings.environment("OCI_CLI_REGION");
    if (name != null) {
      return Region.named(name, "OCI_CLI_REGION");
    }
    name = profile.get("region");
    if (name != null) {
      return Region.named(name, "region in OCI's configuration");
    }
    name = settings.environment("OCI_REGION");
    return name == null ? null : Region.named(name, "OCI_REGION");
  }

  private static Origin host(Value hostname) throws StoreException {
    URI url = Origin.parse(hostname.text(), true, hostname.key());
    if (url.getRawPath().length() > 1 || url.getRawUserInfo() != null) {
      throw StoreException.invalid(
          hostname.key(),
          "must be a server alone, such as https://objectstorage.us-ashburn-1.oraclecloud.com.");
    }
    return Origin.of(url);
  }

  private static Origin in(Region region, OciSettings settings) throws StoreException {
    return settings.flag("realmspecific.endpoint.template.enabled", false)
            || Boolean.parseBoolean(
                settings
                    .settings()
                    .environment("OCI_REALM_SPECIFIC_SERVICE_ENDPOINT_TEMPLATE_ENABLED"))
        ? region.dedicatedStorage(settings.bucket.namespace())
        : region.service("objectstorage");
  }

  /** The same for a region's shared, dedicated and private hosts, which have the same buckets. */
  static String identity(Origin origin) {
    return origin
        .authority()
        .replaceFirst(
            "^(?:[\\w-]+\\.)*objectstorage\\.([a-z0-9-]+)\\.oci\\.customer-oci\\.com$",
            "objectstorage.$1.oraclecloud.com");
  }
}
