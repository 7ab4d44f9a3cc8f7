package dev.barge.store.s3.config;

import dev.barge.http.Origin;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a bucket's requests go.
 *
 * @param service the host without the bucket's name
 * @param followsRegion the host is Amazon's for the region, and moves with it
 */
public record Endpoint(
    boolean secure,
    String service,
    int port,
    String bucket,
    Addressing addressing,
    String region,
    RegionIs regionIs,
    boolean followsRegion) {

  private static final Pattern REGION = Pattern.compile("[A-Za-z0-9_-]{1,64}");
  private static final Pattern ADDRESS = Pattern.compile("localhost|[0-9.]+|\\[.*]");

  /** Where a request names its bucket. */
  public enum Addressing {
    HOST,
    PATH,
    /** Nowhere: the host is a custom domain, which stands for the bucket. */
    DOMAIN
  }

  /** How far the region can be relied on. Unless it is binding, a server may name another. */
  public enum RegionIs {
    GUESSED,
    GIVEN,
    BINDING
  }

  /** An endpoint with no region. Requests are path-style only for an IP address. */
  public static Endpoint at(String url, boolean secure, String bucket, String what)
      throws StoreException {
    URI uri = Origin.parse(url, secure, what);
    if (uri.getRawUserInfo() != null
        || uri.getRawQuery() != null
        || uri.getRawPath().length() > 1) {
      throw StoreException.invalid(what, "an endpoint has only a scheme, a host and a port.");
    }
    Origin origin = Origin.of(uri);
    Addressing addressing =
        ADDRESS.matcher(origin.host()).matches() ? Addressing.PATH : Addressing.HOST;
    return new Endpoint(
        origin.secure(),
        origin.host(),
        origin.port(),
        bucket,
        addressing,
        "",
        RegionIs.GIVEN,
        false);
  }

  /** The custom domain that a setting names. */
  public static Endpoint atDomain(Value domain, boolean secure, String bucket)
      throws StoreException {
    Endpoint at = at(domain.text(), secure, bucket, domain.key());
    return new Endpoint(
        at.secure, at.service, at.port, bucket, Addressing.DOMAIN, "", RegionIs.GIVEN, false);
  }

  public static String checkRegion(String text, String example) throws StoreException {
    if (!isRegion(text)) {
      throw StoreException.invalid(text, "is not a region's name, such as " + example + ".");
    }
    return text;
  }

  public static boolean isRegion(String text) {
    return REGION.matcher(text).matches();
  }

  public Endpoint inRegion(String other) {
    String host =
        followsRegion
            ? service.replace(Partition.domain(region), Partition.domain(other))
            : service;
    return new Endpoint(
        secure, host, port, bucket, addressing, other, RegionIs.GIVEN, followsRegion);
  }

  public boolean pathStyle() {
    return addressing == Addressing.PATH;
  }

  public boolean isAmazons() {
    return followsRegion || service.contains(".amazonaws.");
  }

  public Origin origin() {
    return new Origin(secure, pathStyle() ? service : bucketsHost(), port);
  }

  /** The host that stands for the bucket alone. */
  public String bucketsHost() {
    return addressing == Addressing.DOMAIN ? service : bucket + "." + service;
  }

  /** The path of an object, or with no key of the bucket, before it is encoded. */
  public String path(@Nullable String key) {
    String object = key == null ? "" : "/" + key;
    return pathStyle() ? "/" + bucket + object : object.isEmpty() ? "/" : object;
  }

  /** Equal for endpoints behind which a bucket's name means one bucket. */
  public String namespace() {
    return followsRegion || service.equals("s3." + Partition.domain(region))
        ? Partition.of(region).namespace
        : address();
  }

  public String address() {
    return service + ":" + port;
  }
}
