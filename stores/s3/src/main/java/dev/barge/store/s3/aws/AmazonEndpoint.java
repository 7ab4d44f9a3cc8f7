package dev.barge.store.s3.aws;

import dev.barge.http.Origin;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.s3.config.BucketSettings;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.store.s3.config.Endpoint.Addressing;
import dev.barge.store.s3.config.Endpoint.RegionIs;
import dev.barge.store.s3.config.Partition;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a bucket's endpoint in S3A's settings, the environment and the AWS profile. */
record AmazonEndpoint(BucketSettings settings, AwsProfile profile) {
  static final String REGION = "[a-z]{2,4}(?:-[a-z]+)+-\\d+";

  private static final String DEFAULT_REGION = "us-east-1";
  private static final Pattern REGION_IN_HOST =
      Pattern.compile("s3[.-](?:[a-z]+\\.)*(" + REGION + ")\\.(?:vpce\\.)?amazonaws\\.");
  private static final Pattern HOST_LABEL = Pattern.compile("[a-z0-9][a-z0-9-]*");

  Endpoint resolve() throws StoreException {
    List<String> keys = settings.keys("endpoint");
    keys.add(1, "fs.s3.bucket." + settings.bucket() + ".endpoint");
    keys.addAll(List.of("fs.s3n.endpoint", "fs.s3.endpoint"));
    Value set = settings.settings().find(keys);
    String url = set != null ? set.text() : profile.endpoint("s3");
    boolean secure = settings.flag("connection.ssl.enabled", true);
    Endpoint endpoint =
        url == null || url.matches("(https://)?s3\\.amazonaws\\.com/?")
            ? amazons(secure || (url != null && url.startsWith("https://")))
            : given(url, set, secure);
    if (endpoint.isAmazons() && settings.bucket().matches(".*(--(xa?|op)-s3|\\.mrap)")) {
      throw StoreException.invalid(
          settings.bucket(),
          "directory buckets (S3 Express), Outposts and multi-region access points are not"
              + " supported. Use a general-purpose bucket.");
    }
    return endpoint;
  }

  private Endpoint amazons(boolean secure) throws StoreException {
    String set = region();
    String region =
        set != null
            ? set
            : settings
                .client()
                .resolveOnce(
                    "the machine's region", new Ec2Instance(settings.settings(), profile)::region);
    RegionIs regionIs = regionIs(region.isEmpty() ? RegionIs.GUESSED : RegionIs.GIVEN);
    region = region.isEmpty() ? DEFAULT_REGION : region;
    boolean fips = profile.usesFips();
    String stacks = isDualStack() ? "dualstack." : "";
    Addressing addressing = addressing(/* byDefault= */ Addressing.HOST);
    String host =
        !fips && addressing == Addressing.HOST && profile.isOn("s3.use_accelerate_endpoint")
            ? "s3-accelerate." + stacks + "amazonaws.com"
            : (fips ? "s3-fips." : "s3.") + stacks + Partition.domain(region);
    return new Endpoint(
        secure,
        host,
        Origin.usualPort(secure),
        settings.bucket(),
        addressing,
        region,
        regionIs,
        true);
  }

  private boolean isDualStack() throws StoreException {
    String own = profile.setting("s3.use_dualstack_endpoint");
    return own != null
        ? Boolean.parseBoolean(own)
        : profile.isOn("use_dualstack_endpoint", "AWS_USE_DUALSTACK_ENDPOINT");
  }

  private Endpoint given(String url, @Nullable Value set, boolean secure) throws StoreException {
    String source = set != null ? set.key() : "AWS_ENDPOINT_URL or the profile's endpoint_url";
    Endpoint at = Endpoint.at(url, secure, settings.bucket(), source);
    if (!at.service().contains("fips") && profile.usesFips()) {
      throw StoreException.invalid(
          source,
          "is no FIPS endpoint, which fs.s3a.endpoint.fips, AWS_USE_FIPS_ENDPOINT or the profile's"
              + " use_fips_endpoint asks for. Leave one out.");
    }
    // The AWS command puts the bucket in the path at a profile's endpoint.
    boolean ofProfile = set == null && profile.endpointInEnvironment("s3") == null;
    Addressing addressing = addressing(ofProfile ? Addressing.PATH : Addressing.HOST);
    String region = region();
    Matcher named = REGION_IN_HOST.matcher(at.service());
    return new Endpoint(
        at.secure(),
        at.service(),
        at.port(),
        at.bucket(),
        at.pathStyle() ? Addressing.PATH : addressing,
        named.find() ? named.group(1) : region != null ? region : DEFAULT_REGION,
        regionIs(RegionIs.GIVEN),
        false);
  }

  private Addressing addressing(Addressing byDefault) throws StoreException {
    // A name with dots does not match a wildcard certificate.
    if (settings.flag("path.style.access", false)
        || !HOST_LABEL.matcher(settings.bucket()).matches()) {
      return Addressing.PATH;
    }
    String style = profile.setting("s3.addressing_style");
    style = style != null ? style : profile.setting("addressing_style");
    return "path".equals(style)
        ? Addressing.PATH
        : "virtual".equals(style) ? Addressing.HOST : byDefault;
  }

  private @Nullable String region() throws StoreException {
    List<String> keys = settings.keys("endpoint.region");
    keys.add("fs.s3.region");
    Value set = settings.settings().find(keys);
    String region =
        set != null ? set.text() : profile.setting("region", "AWS_REGION", "AWS_DEFAULT_REGION");
    return region == null ? null : Endpoint.checkRegion(region, DEFAULT_REGION);
  }

  private RegionIs regionIs(RegionIs otherwise) throws StoreException {
    return settings.flag("cross.region.access.enabled", true) ? otherwise : RegionIs.BINDING;
  }
}
