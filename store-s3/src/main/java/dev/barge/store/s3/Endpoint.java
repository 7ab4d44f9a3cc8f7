package dev.barge.store.s3;

import dev.barge.http.Origin;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a bucket's requests go.
 *
 * @param service the host without the bucket's name
 * @param followsRegion the host is Amazon's for the region, and moves with it
 */
record Endpoint(
    boolean secure,
    String service,
    int port,
    String bucket,
    boolean pathStyle,
    String region,
    boolean followsRegion) {

  private static final String DEFAULT_REGION = "us-east-1";
  private static final Pattern REGION = Pattern.compile("[A-Za-z0-9_-]{1,64}");
  private static final Pattern REGION_IN_HOST =
      Pattern.compile("s3[.-](?:[a-z]+\\.)?([a-z]{2}(?:-[a-z]+)+-\\d+)\\.(?:vpce\\.)?amazonaws\\.");
  private static final Pattern ADDRESS = Pattern.compile("localhost|[0-9.]+|\\[.*]");
  private static final Pattern HOST_LABEL = Pattern.compile("[a-z0-9][a-z0-9-]*");

  static Endpoint resolve(BucketSettings settings, AwsProfile profile) throws StoreException {
    boolean secure = settings.flag("connection.ssl.enabled", true);
    String bucket = settings.bucket();
    // A name with dots does not match a wildcard certificate.
    boolean pathStyle =
        settings.flag("path.style.access", false)
            || !HOST_LABEL.matcher(bucket).matches()
            || "path".equals(profile.setting("addressing_style"));
    String region = settings.text("endpoint.region");
    if (region == null) {
      region = profile.setting("region", "AWS_REGION", "AWS_DEFAULT_REGION");
    }
    if (region != null) {
      checkRegion(region, DEFAULT_REGION);
    }
    List<String> keys = settings.keys("endpoint");
    keys.addAll(List.of("fs.s3n.endpoint", "fs.s3.endpoint"));
    Value set = settings.settings().find(keys);
    String url =
        set != null
            ? set.text()
            : profile.setting("endpoint_url", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL");
    if (url == null || url.matches("(https://)?s3\\.amazonaws\\.com/?")) {
      String home = Objects.requireNonNullElse(region, DEFAULT_REGION);
      boolean tls = secure || (url != null && url.startsWith("https://"));
      return new Endpoint(
          tls, amazonHost(home), Origin.usualPort(tls), bucket, pathStyle, home, true);
    }
    URI uri = Origin.parse(url, secure, "the S3 endpoint");
    if (!isBare(uri)) {
      throw StoreException.invalid(
          set != null ? set.key() : "AWS_ENDPOINT_URL or the profile's endpoint_url",
          "an S3 endpoint has only a scheme, a host and a port.");
    }
    String host = uri.getHost().toLowerCase(Locale.ROOT);
    Matcher named = REGION_IN_HOST.matcher(host);
    return new Endpoint(
        uri.getScheme().equals("https"),
        host,
        Origin.of(uri).port(),
        bucket,
        pathStyle || ADDRESS.matcher(host).matches(),
        named.find() ? named.group(1) : Objects.requireNonNullElse(region, DEFAULT_REGION),
        false);
  }

  /**
   * An endpoint in no region. Only an address, which has no subdomains, gets path-style requests.
   */
  static Endpoint at(String url, boolean secure, String bucket, String what) throws StoreException {
    URI uri = Origin.parse(url, secure, what);
    if (!isBare(uri)) {
      throw StoreException.invalid(what, "has only a scheme, a host and a port.");
    }
    Origin origin = Origin.of(uri);
    boolean pathStyle = ADDRESS.matcher(origin.host()).matches();
    return new Endpoint(
        origin.secure(), origin.host(), origin.port(), bucket, pathStyle, "", false);
  }

  private static boolean isBare(URI uri) {
    return uri.getRawUserInfo() == null
        && uri.getRawQuery() == null
        && uri.getRawPath().length() <= 1;
  }

  static String checkRegion(String text, String example) throws StoreException {
    if (!isRegion(text)) {
      throw StoreException.invalid(text, "is not a region's name, such as " + example + ".");
    }
    return text;
  }

  static boolean isRegion(String text) {
    return REGION.matcher(text).matches();
  }

  private static String amazonHost(String region) {
    return "s3." + region + (region.startsWith("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com");
  }

  Endpoint inRegion(String other) {
    String host = followsRegion ? amazonHost(other) : service;
    return new Endpoint(secure, host, port, bucket, pathStyle, other, followsRegion);
  }

  boolean isAmazons() {
    return followsRegion || service.contains(".amazonaws.");
  }

  Origin origin() {
    return new Origin(secure, pathStyle ? service : bucket + "." + service, port);
  }

  /** The path of an object, or with no key of the bucket, before it is encoded. */
  String path(@Nullable String key) {
    String object = key == null ? "" : "/" + key;
    return pathStyle ? "/" + bucket + object : object.isEmpty() ? "/" : object;
  }

  /** Equal for endpoints behind which a bucket's name means one bucket. */
  String namespace() {
    if (service.equals(amazonHost(region))) {
      return region.startsWith("cn-") ? "aws-cn" : region.startsWith("us-gov-") ? "aws-gov" : "aws";
    }
    return address();
  }

  String address() {
    return service + ":" + port;
  }
}
