package dev.barge.store.s3.osscos;

import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.ConnectorKeys;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.s3.Action;
import dev.barge.store.s3.S3Listing;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import dev.barge.store.s3.auth.ProviderKind;
import dev.barge.store.s3.auth.RenewedKeys;
import dev.barge.store.s3.config.BucketSettings;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.store.s3.config.KnownSettings;
import dev.barge.store.s3.config.ObjectOptions;
import dev.barge.store.s3.osscos.StaticKeys.Fields;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Alibaba Cloud's Object Storage Service. */
final class OssService extends Crc64Service {
  private static final Profile PROFILE =
      new Profile(
          "OSS",
          "x-oss-",
          1023,
          1_000_000_000,
          /* reportsCrc64= */ true,
          S3Listing.BY_ENCODED_TOKEN);

  /** Hadoop's and JindoSDK's, then the two of Jindo 3, then Jindo's for all stores. */
  private static final List<String> PREFIXES =
      List.of("fs.oss.", "fs.jfs.cache.oss.", "fs.jfs.cache.oss-", "jindo.common.");

  private static final List<String> CLASSES =
      List.of("Standard", "IA", "Archive", "ColdArchive", "DeepColdArchive");
  private static final String GIVE_KEYS =
      "Set fs.oss.accessKeyId and fs.oss.accessKeySecret, or OSS_ACCESS_KEY_ID and OSS_ACCESS_KEY_SECRET.";

  private static final StaticKeys.Sources KEY_SOURCES =
      new StaticKeys.Sources(
          new Fields("accessKeyId", "accessKeySecret", "securityToken"),
          List.of(
              new Fields(
                  "OSS_ACCESS_KEY_ID",
                  "OSS_ACCESS_KEY_SECRET",
                  "OSS_SESSION_TOKEN OSS_SECURITY_TOKEN"),
              new Fields(
                  "ALIBABA_CLOUD_ACCESS_KEY_ID",
                  "ALIBABA_CLOUD_ACCESS_KEY_SECRET",
                  "ALIBABA_CLOUD_SECURITY_TOKEN")),
          "provider.endpoint=ECS_ROLE aliyun.oss.provider.url",
          "ALIBABA_CLOUD_ROLE_ARN ALIBABA_CLOUD_CREDENTIALS_URI ALIBABA_CLOUD_PROFILE",
          GIVE_KEYS + " For this machine's RAM role, set fs.oss.credentials.provider=EcsRamRole.",
          new InstanceRole.Protocol(
              "fs.oss.metadata.endpoint",
              "100.100.100.200",
              "/latest/meta-data/ram/security-credentials/",
              "x-aliyun-ecs-metadata-token",
              "AccessKeyId",
              "AccessKeySecret",
              "SecurityToken",
              GIVE_KEYS));

  private static final Pattern REGION_IN_HOST =
      Pattern.compile("(?:oss-|(?=[^.]+\\.oss\\.))([a-z]{2}-[a-z0-9-]+?)(?:-internal)?\\.");
  private static final Pattern METADATA_NAME = Pattern.compile("[a-z0-9-]+");
  private static final int MAX_METADATA_BYTES = 8192;

  /** Where OSS-HDFS keeps its files' blocks. */
  private static final String BLOCKS = ".dlsdata";

  private final OssSigner signer = new OssSigner();

  @Override
  public Profile profile() {
    return PROFILE;
  }

  @Override
  public Setup configure(Location location, Settings all) throws StoreException {
    Authority authority = Authority.of(location, "oss://BUCKET/PATH or oss://BUCKET.ENDPOINT/PATH");
    BucketSettings settings = new BucketSettings(all, authority.bucket(), PREFIXES);
    KnownSettings.checkOss(settings);
    Endpoint endpoint = endpoint(location, authority, settings);
    ObjectOptions options = options(settings);
    KeySource keys = RenewedKeys.share(location, all, () -> keys(location, settings));
    Origin origin = endpoint.origin();
    Route route = settings.route(origin, settings.proxy(origin.secure(), origin.host()));
    return new Setup(endpoint, route, keys, options, "Check the endpoint and the region.");
  }

  private static Endpoint endpoint(Location location, Authority authority, BucketSettings settings)
      throws StoreException {
    Value set = settings.find("region");
    String region = set != null ? set.text() : settings.settings().environment("OSS_REGION");
    // Alibaba writes a region with and without this prefix.
    region =
        region == null
            ? null
            : Endpoint.checkRegion(region, "cn-hangzhou").replaceFirst("^oss-", "");
    String url = authority.endpoint() != null ? authority.endpoint() : settings.text("endpoint");
    if (url == null) {
      url = settings.settings().environment("OSS_ENDPOINT");
    }
    Value domain = settings.find("customer.domain");
    if (url == null && region == null && domain != null) {
      throw StoreException.invalid(domain.key(), "needs fs.oss.region, such as cn-hangzhou.");
    }
    if (url == null && region == null) {
      throw StoreException.invalid(
          location.toString(),
          "no endpoint is set. Set fs.oss.endpoint, or name it as in oss://%s.oss-cn-hangzhou.aliyuncs.com/."
              .formatted(authority.bucket()));
    }
    boolean secure = settings.flag("connection.secure.enabled", true);
    Endpoint endpoint =
        Endpoint.at(
            url != null ? url : "oss-" + region + ".aliyuncs.com",
            secure,
            authority.bucket(),
            "the OSS endpoint");
    if (("." + endpoint.service()).contains(".oss-dls")) {
      throw StoreException.invalid(
          location.toString(),
          endpoint.service()
              + " is OSS-HDFS, which does not speak the OSS API. It needs JindoSDK's jars and fs.oss.impl;"
              + " for plain OSS, name an endpoint such as oss-cn-hangzhou.aliyuncs.com.");
    }
    Matcher named = REGION_IN_HOST.matcher(endpoint.service());
    // A general region is for the general endpoint, which this bucket may not be using.
    if (named.lookingAt() && (set == null || !settings.isSpecific(set))) {
      region = named.group(1);
    }
    if (region == null) {
      throw StoreException.invalid(
          location.toString(),
          "requests are signed for a region, and %s names none. Set fs.oss.region, such as cn-hangzhou."
              .formatted(endpoint.service()));
    }
    return (domain == null ? endpoint : Endpoint.atDomain(domain, secure, authority.bucket()))
        .inRegion(region);
  }

  private static ObjectOptions options(BucketSettings settings) throws StoreException {
    ObjectOptions options = ObjectOptions.none(PROFILE.headerPrefix());
    options.set("storage-class", settings.storageClass("storage.class", CLASSES));
    Value algorithm = settings.find("server-side-encryption-algorithm", "server-side-encryption");
    options.choose(ObjectOptions.ENCRYPTION, algorithm, List.of("AES256", "KMS", "SM4"));
    Value keyId = settings.find("server-side-encryption-key-id");
    Value cipher = settings.find("server-side-data-encryption");
    if (algorithm != null && algorithm.text().equalsIgnoreCase("KMS")) {
      options.set(ObjectOptions.ENCRYPTION + "-key-id", BucketSettings.textOf(keyId));
      options.choose("server-side-data-encryption", cipher, List.of("SM4"));
    } else if (keyId != null || cipher != null) {
      throw ConnectorKeys.refusal(
          Objects.requireNonNullElse(keyId, cipher),
          "needs fs.oss.server-side-encryption-algorithm=KMS.");
    }
    return options;
  }

  private static KeySource keys(Location location, BucketSettings settings) throws StoreException {
    boolean wantsRole =
        settings.settings().environment("ALIBABA_CLOUD_ECS_METADATA") != null
            || settings.find("provider.endpoint") != null;
    List<ProviderKind> usual =
        wantsRole
            ? List.of(ProviderKind.SETTINGS, ProviderKind.ENVIRONMENT, ProviderKind.MACHINE)
            : List.of(ProviderKind.SETTINGS, ProviderKind.ENVIRONMENT);
    return StaticKeys.find(location, settings, KEY_SOURCES, usual);
  }

  @Override
  public Map<String, String> sign(
      Request request, Endpoint endpoint, String path, AccessKeys keys) {
    return signer.sign(request, endpoint, keys);
  }

  /** A region's public and internal endpoints have the same buckets. No copy leaves a region. */
  @Override
  public String namespace(Endpoint endpoint) {
    return endpoint.service().endsWith(".aliyuncs.com")
        ? "aliyun-" + endpoint.region()
        : endpoint.address();
  }

  @Override
  public String replaceTagsDirective() {
    return "Replace";
  }

  @Override
  public String copySource(Endpoint endpoint, String key) {
    return "/" + endpoint.bucket() + "/" + PercentEncoding.encode(key);
  }

  @Override
  public ServerError error(Response response, Xml body, @Nullable AccessKeys keys) {
    ServerError error = super.error(response, body, keys);
    String home = body.child("Endpoint").text();
    String advice = null;
    if (error.code().equals("PublicEndpointForbidden")) {
      advice =
          "OSS closes its public endpoints to newer accounts in mainland China. Within Alibaba"
              + " Cloud, use the region's -internal endpoint; from outside, bind a domain to the"
              + " bucket and set fs.oss.bucket.BUCKET.customer.domain";
    } else if (!home.isEmpty()) {
      advice =
          "The bucket is at " + home + "; name that in the URI or in fs.oss.bucket.BUCKET.endpoint";
    } else if (error.mentions("signing region")) {
      advice = "The region is not the bucket's; set fs.oss.bucket.BUCKET.region";
    }
    return advice == null
        ? error
        : new ServerError(response, error.code(), advice, ErrorCategory.OTHER);
  }

  @Override
  public String right(Request request) {
    return "oss:" + Action.of(request).inOss;
  }

  /** Without this, a range outside the object gets all of the object. */
  @Override
  public Map<String, String> rangeHeaders() {
    return Map.of("x-oss-range-behavior", "standard");
  }

  @Override
  public @Nullable String keyProblem(String key) {
    return key.equals(BLOCKS) || key.startsWith(BLOCKS + "/")
        ? BLOCKS + "/ holds the blocks of OSS-HDFS, and is never changed"
        : super.keyProblem(key);
  }

  @Override
  public @Nullable String metadataProblem(Map<String, String> metadata) {
    return metadataProblem(
        metadata,
        METADATA_NAME,
        "a name has only letters, digits and dashes",
        MAX_METADATA_BYTES,
        MAX_METADATA_BYTES);
  }
}
