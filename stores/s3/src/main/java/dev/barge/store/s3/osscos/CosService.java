package dev.barge.store.s3.osscos;

import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Proxy;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.RestBucket;
import dev.barge.store.Location;
import dev.barge.store.OrNull;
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
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tencent's Cloud Object Storage. */
final class CosService extends Crc64Service {
  private static final Profile PROFILE =
      new Profile("COS", "x-cos-", 850, 1L << 30, /* reportsCrc64= */ true, S3Listing.BY_MARKER);

  /** Hadoop-COS's, JindoSDK's and Jindo 3's. The URI's own scheme comes first. */
  private static final List<String> COSN_PREFIXES =
      List.of("fs.cosn.", "fs.cos.", "fs.jfs.cache.cos.");

  private static final List<String> COS_PREFIXES =
      List.of("fs.cos.", "fs.jfs.cache.cos.", "fs.cosn.");

  private static final List<String> CLASSES =
      List.of(
          "STANDARD",
          "STANDARD_IA",
          "INTELLIGENT_TIERING",
          "ARCHIVE",
          "DEEP_ARCHIVE",
          "MAZ_STANDARD",
          "MAZ_STANDARD_IA",
          "MAZ_INTELLIGENT_TIERING",
          "MAZ_ARCHIVE",
          "MAZ_DEEP_ARCHIVE");
  private static final String GIVE_KEYS =
      "Set fs.cosn.userinfo.secretId and fs.cosn.userinfo.secretKey, or COSN_SECRET_ID and COSN_SECRET_KEY.";

  private static final StaticKeys.Sources KEY_SOURCES =
      new StaticKeys.Sources(
          new Fields(
              "userinfo.secretId accessKeyId",
              "userinfo.secretKey accessKeySecret",
              "userinfo.sessionToken securityToken"),
          List.of(
              new Fields("COSN_SECRET_ID", "COSN_SECRET_KEY", "COSN_SESSION_TOKEN"),
              new Fields(
                  "TENCENTCLOUD_SECRET_ID",
                  "TENCENTCLOUD_SECRET_KEY",
                  "TENCENTCLOUD_SESSION_TOKEN")),
          "custom-credential-provider.url remote-credential-provider.url",
          "TKE_ROLE_ARN",
          GIVE_KEYS,
          new InstanceRole.Protocol(
              "fs.cosn.metadata.endpoint",
              "metadata.tencentyun.com",
              "/meta-data/cam/security-credentials/",
              null,
              "TmpSecretId",
              "TmpSecretKey",
              "Token",
              GIVE_KEYS));

  private static final Pattern TENCENTS_HOST =
      Pattern.compile("cos(-internal)?\\.[a-z0-9-]+\\.(myqcloud\\.com|tencentcos\\.cn)");
  private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\x18-\\x1b]");
  private static final Pattern METADATA_NAME = Pattern.compile("[^_]+");

  @Override
  public Profile profile() {
    return PROFILE;
  }

  @Override
  public Setup configure(Location location, Settings all) throws StoreException {
    Authority authority = Authority.of(location, location.scheme() + "://BUCKET-APPID/PATH");
    BucketSettings settings =
        new BucketSettings(
            all,
            authority.bucket(),
            location.scheme().equals("cos") ? COS_PREFIXES : COSN_PREFIXES);
    KnownSettings.checkCos(settings);
    boolean secure = settings.flag("useHttps", true);
    Value domain = settings.find("customer.domain");
    Endpoint endpoint =
        domain != null
            ? Endpoint.atDomain(domain, secure, fullName(location, settings))
            : Endpoint.at(
                authority.endpoint() != null ? authority.endpoint() : suffix(location, settings),
                secure,
                fullName(location, settings),
                "the COS endpoint");
    ObjectOptions options = options(settings);
    List<ProviderKind> usual =
        List.of(ProviderKind.SETTINGS, ProviderKind.ENVIRONMENT, ProviderKind.MACHINE);
    KeySource keys =
        RenewedKeys.share(
            location, all, () -> StaticKeys.find(location, settings, KEY_SOURCES, usual));
    Origin origin = endpoint.origin();
    Proxy proxy = settings.proxy("http.proxy.", "ip", origin.secure(), origin.host());
    return new Setup(
        endpoint,
        settings.route(origin, proxy),
        keys,
        options,
        "Check the region or the endpoint suffix.");
  }

  private static String fullName(Location location, BucketSettings settings) throws StoreException {
    String name = settings.bucket();
    Value appId = settings.find("userinfo.appid");
    if (appId == null) {
      if (name.matches(".+-\\d{5,}")) {
        return name;
      }
      throw StoreException.invalid(
          location.toString(),
          "a bucket's name ends in its owner's APPID, as in %s-1250000000. Add it, or set fs.cosn.userinfo.appid."
              .formatted(name));
    }
    if (!appId.text().matches("\\d{5,12}")) {
      throw BucketSettings.invalid(appId, "a number such as 1250000000");
    }
    // Another account's bucket has that account's APPID.
    return name.endsWith("-" + appId.text()) || name.matches(".+-1[23]\\d{8}")
        ? name
        : name + "-" + appId.text();
  }

  private static String suffix(Location location, BucketSettings settings) throws StoreException {
    String suffix = settings.text("custom.endpoint_suffix");
    if (suffix == null) {
      suffix = settings.text("bucket.endpoint_suffix", "userinfo.endpoint_suffix", "endpoint");
    }
    if (suffix != null) {
      return suffix.replaceFirst("^\\.+", "");
    }
    String region = settings.text("bucket.region", "userinfo.region", "region");
    if (region == null) {
      throw StoreException.invalid(
          location.toString(),
          "no region is set. Set fs.cosn.bucket.region, such as ap-guangzhou, or fs.cosn.bucket.endpoint_suffix.");
    }
    return "cos."
        + Endpoint.checkRegion(region.replaceFirst("^cos\\.", ""), "ap-guangzhou")
        + ".myqcloud.com";
  }

  private static ObjectOptions options(BucketSettings settings) throws StoreException {
    ObjectOptions options = ObjectOptions.none(PROFILE.headerPrefix());
    options.set("storage-class", settings.storageClass("storage.class", CLASSES));
    Value algorithm = settings.find("server-side-encryption.algorithm");
    Value key = settings.secret("server-side-encryption.key");
    Value context = settings.find("server-side-encryption.context");
    switch (algorithm == null ? "" : algorithm.oneOf(List.of("SSE-COS", "SSE-KMS", "SSE-C"))) {
      case "SSE-COS" -> options.set(ObjectOptions.ENCRYPTION, "AES256");
      case "SSE-KMS" -> {
        options.set(ObjectOptions.ENCRYPTION, "cos/kms");
        options.set(ObjectOptions.ENCRYPTION + "-cos-kms-key-id", BucketSettings.textOf(key));
        if (context != null) {
          options.set(
              ObjectOptions.ENCRYPTION + "-context",
              Base64.getEncoder().encodeToString(context.text().getBytes(StandardCharsets.UTF_8)));
        }
      }
      case "SSE-C" -> options.addCustomerKey("fs.cosn.server-side-encryption.key", key);
      default -> {}
    }
    options.requireUsed(key, algorithm, settings, "-cos-kms-key-id", "-customer-key");
    options.requireUsed(context, algorithm, settings, "-context");
    return options;
  }

  @Override
  public Map<String, String> sign(
      Request request, Endpoint endpoint, String path, AccessKeys keys) {
    return CosSigner.sign(request, endpoint, keys);
  }

  /** With its APPID, a name means one bucket in all regions, and the server copies between them. */
  @Override
  public String namespace(Endpoint endpoint) {
    return TENCENTS_HOST.matcher(endpoint.service()).matches() ? "tencent" : endpoint.address();
  }

  @Override
  public boolean listsLate() {
    return true;
  }

  /** Such a bucket lists one level whatever is asked, and keeps no metadata. */
  @Override
  public void requireUsualKind(RestBucket<?> bucket) throws StoreException {
    // If the server does not tell, a listing that leaves out what is below a prefix still fails.
    Map<String, String> headers = OrNull.ifRefused(() -> bucket.call(Request.bucket("HEAD", "")));
    if (headers != null && "OFS".equalsIgnoreCase(headers.get("x-cos-bucket-arch"))) {
      throw StoreException.invalid(
          bucket.uri(""),
          "has metadata acceleration, with which COS's own API cannot list a tree. Reach it as ofs://, with Tencent's Hadoop connector.");
    }
  }

  @Override
  public String right(Request request) {
    return "name/cos:" + Action.of(request).inCos;
  }

  /** A retry that meets its own earlier try gets a conflict, which passes. */
  @Override
  ErrorCategory category(int status, String code) {
    ErrorCategory usual = super.category(status, code);
    return status == 409 && usual == ErrorCategory.OTHER ? ErrorCategory.FAILING : usual;
  }

  @Override
  public String replaceDirective() {
    return "Replaced";
  }

  @Override
  public String copySource(Endpoint endpoint, String key) {
    return endpoint.bucketsHost() + encodePath("/" + key);
  }

  /** As Tencent's SDK does, so that nothing on the way takes "//" or "./" for a path to tidy. */
  @Override
  public String encodePath(String path) {
    return PercentEncoding.encodePath(path).replace("//", "/%2F").replace("./", ".%2F");
  }

  @Override
  public @Nullable String keyProblem(String key) {
    return CONTROL_CHARACTER.matcher(key).find()
        ? "a key in COS cannot hold the control characters 0x18 to 0x1B"
        : super.keyProblem(key);
  }

  @Override
  public @Nullable String metadataProblem(Map<String, String> metadata) {
    return metadataProblem(metadata, METADATA_NAME, "a name has no underscore", 2048, 4096);
  }
}
