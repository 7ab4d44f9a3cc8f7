package dev.barge.store.s3.aws;

import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.config.BucketSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's profile as the AWS command sees it, read only if something is looked up in it. */
final class AwsProfile {
  static final String CA_BUNDLE = "AWS_CA_BUNDLE";
  static final String NAME_KEY = "auth.profile.name";
  static final String FILE_KEY = "auth.profile.file";
  private static final String DEFAULT = "default";

  private final BucketSettings bucket;
  private final Settings settings;
  final String name;
  private @Nullable Profiles files;

  /**
   * What the two files held at one time.
   *
   * @param closed the credentials file if the user may not read it, which matters only for keys
   */
  record Profiles(AwsFile config, AwsFile credentials, @Nullable Path closed) {
    /** Null if neither file has it. */
    @Nullable Map<String, String> named(String name) {
      Map<String, String> below = config.section("profile", name);
      Map<String, String> above = credentials.section(name);
      return below == null ? above : above == null ? below : AwsFile.overlay(below, above);
    }
  }

  AwsProfile(BucketSettings bucket) throws StoreException {
    this.bucket = bucket;
    this.settings = bucket.settings();
    String named = bucket.text(NAME_KEY);
    if (named == null) {
      named = settings.environment("AWS_PROFILE", "AWS_DEFAULT_PROFILE");
    }
    this.name =
        named != null
            ? named
            : settings
                .client()
                .resolveOnce("the AWS profile", () -> System.getProperty("aws.profile", DEFAULT));
  }

  @Nullable String caBundle() throws StoreException {
    return setting("ca_bundle", CA_BUNDLE);
  }

  /** The environment's address for a service, such as {@code s3}, unless it is to be ignored. */
  @Nullable String endpointInEnvironment(String service) throws StoreException {
    String url =
        settings.environment(
            "AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT), "AWS_ENDPOINT_URL");
    return url == null || ignoresEndpoints() ? null : url;
  }

  /** The same, or else the profile's. */
  @Nullable String endpoint(String service) throws StoreException {
    String url = endpointInEnvironment(service);
    if (url != null || ignoresEndpoints()) {
      return url;
    }
    // The last is for a plug-in of the AWS command. To drop it would send the data to Amazon.
    for (String place : List.of("services." + service + ".", "", service + ".")) {
      url = url != null ? url : setting(place + "endpoint_url");
    }
    return url;
  }

  private boolean ignoresEndpoints() throws StoreException {
    return isOn("ignore_configured_endpoint_urls", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS");
  }

  boolean usesFips() throws StoreException {
    return bucket.flag("endpoint.fips", false)
        || isOn("use_fips_endpoint", "AWS_USE_FIPS_ENDPOINT");
  }

  boolean isOn(String property, String... variables) throws StoreException {
    return Boolean.parseBoolean(setting(property, variables));
  }

  /** An environment variable's value, or else the profile's. */
  @Nullable String setting(String property, String... variables) throws StoreException {
    String fromEnvironment = settings.environment(variables);
    if (fromEnvironment != null) {
      return fromEnvironment;
    }
    List<String> found =
        settings
            .client()
            .resolveOnce(
                property + " in the AWS profile of " + bucket.bucket(), () -> lookUp(property));
    return found.isEmpty() ? null : found.get(0);
  }

  /** The value, if there is one. */
  private List<String> lookUp(String property) throws StoreException {
    String text =
        property.startsWith("services.")
            ? services().get(property.substring("services.".length()))
            : values().get(property);
    if (text == null || text.isEmpty()) {
      return List.of();
    }
    settings.used().add(property, text, toString());
    if (Settings.isQuoted(text)) {
      throw invalid(property + " is in quotes. Remove them.");
    }
    return List.of(text);
  }

  private Map<String, String> services() throws StoreException {
    String section = values().get("services");
    Map<String, String> services =
        section == null ? Map.of() : files().config().section("services", section);
    if (services == null) {
      throw invalid("names the section [services " + section + "], which is missing.");
    }
    return services;
  }

  /** A mistyped name must lead neither to Amazon nor to the machine's own role. */
  Map<String, String> values() throws StoreException {
    Map<String, String> values = files().named(name);
    if (values == null && !name.equals(DEFAULT)) {
      throw StoreException.invalid(
          bucket.bucket(),
          "the profile "
              + name
              + " is missing. Check AWS_PROFILE or fs.s3a.auth.profile.name, and the files in"
              + " ~/.aws; in config, a section is [profile NAME].");
    }
    return Objects.requireNonNullElse(values, Map.of());
  }

  synchronized Profiles files() throws StoreException {
    if (files == null) {
      AwsFile config = ifThere(path("AWS_CONFIG_FILE", "config"));
      Path usual = path("AWS_SHARED_CREDENTIALS_FILE", "credentials");
      String named = bucket.text(FILE_KEY);
      if (named != null) {
        files = new Profiles(config, AwsFile.read(settings.expandHome(named)), null);
      } else if (!Files.isReadable(usual) && Files.exists(usual)) {
        files = new Profiles(config, AwsFile.NONE, usual);
      } else {
        files = new Profiles(config, ifThere(usual), null);
      }
    }
    return files;
  }

  /** Has the next look-up read the files as they are then. */
  synchronized void forget() {
    files = null;
  }

  private static AwsFile ifThere(Path file) throws StoreException {
    return Files.exists(file) && !Files.isDirectory(file)
        ? AwsFile.read(file.toString())
        : AwsFile.NONE;
  }

  /** What a variable names, or else a path in {@code ~/.aws}. */
  Path path(String variable, String usual) {
    String named = settings.environment(variable);
    return Path.of(settings.expandHome(named != null ? withVariables(named) : "~/.aws/" + usual));
  }

  private String withVariables(String path) {
    return Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)})")
        .matcher(path)
        .replaceAll(
            use -> {
              String value =
                  settings.clientVariable(Objects.requireNonNullElse(use.group(1), use.group(2)));
              return Matcher.quoteReplacement(value != null ? value : use.group());
            });
  }

  private StoreException invalid(String reason) {
    return StoreException.invalid(toString(), reason);
  }

  @Override
  public String toString() {
    return "the AWS profile " + name;
  }
}
