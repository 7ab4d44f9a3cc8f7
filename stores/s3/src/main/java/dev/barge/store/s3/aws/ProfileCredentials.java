package dev.barge.store.s3.aws;

import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.ProviderKind;
import java.io.File;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProcessCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;

/** Finds the keys that a profile stands for, in the order of the AWS command. */
final class ProfileCredentials {
  private static final String ID = "aws_access_key_id";
  private static final String TOKEN_FILE = "web_identity_token_file";

  private final AwsProfile.Profiles files;
  private final AwsProviders providers;
  private final OtherProviders others;
  private final String name;
  private final Map<String, String> values;

  /** The profiles that lead to this one by {@code source_profile}, and itself. */
  private final Set<String> visited;

  /** The keys that are outside the files. */
  interface OtherProviders {
    @Nullable AwsCredentialsProvider in(ProviderKind kind) throws StoreException;
  }

  ProfileCredentials(AwsProfile profile, AwsProviders providers, OtherProviders others)
      throws StoreException {
    this.files = profile.files();
    if (files.closed() != null) {
      throw StoreException.invalid(
          files.closed().toString(), "cannot be read. Check its permissions.");
    }
    this.providers = providers;
    this.others = others;
    this.name = profile.name;
    this.values = profile.values();
    this.visited = Set.of(name);
  }

  private ProfileCredentials(ProfileCredentials user, String name, Map<String, String> values) {
    this.files = user.files;
    this.providers = user.providers;
    this.others = user.others;
    this.name = name;
    this.values = values;
    this.visited = new HashSet<>(user.visited);
    visited.add(name);
  }

  /** Null if the profile has none. */
  @Nullable AwsCredentialsProvider any() throws StoreException {
    AwsCredentialsProvider role = role();
    return role != null ? role : own();
  }

  /** Null unless the profile assumes a role with other keys. */
  @Nullable AwsCredentialsProvider role() throws StoreException {
    String role = values.get("role_arn");
    if (role == null || values.containsKey(TOKEN_FILE)) {
      return null;
    }
    if (values.containsKey("mfa_serial")) {
      throw invalid(
          "has mfa_serial, and Barge asks for no code. Get its keys with"
              + " aws configure export-credentials.");
    }
    String seconds = values.get("duration_seconds");
    return providers.assume(
        new AwsProviders.Role(
            role,
            values.get("role_session_name"),
            values.get("external_id"),
            /* policy= */ null,
            seconds != null && seconds.matches("\\d{1,9}") ? Integer.valueOf(seconds) : null),
        source());
  }

  private AwsCredentialsProvider source() throws StoreException {
    String profile = values.get("source_profile");
    String kind = values.get("credential_source");
    if ((profile == null) == (kind == null)) {
      throw invalid("has role_arn, and so needs one of source_profile and credential_source.");
    }
    AwsCredentialsProvider source =
        profile != null ? ofProfile(profile) : ofKind(required(values, "credential_source"));
    if (source == null) {
      throw invalid(
          "takes its keys from " + (profile != null ? profile : kind) + ", which has none.");
    }
    return source;
  }

  private @Nullable AwsCredentialsProvider ofProfile(String other) throws StoreException {
    Map<String, String> found = files.named(other);
    if (found == null) {
      throw invalid("has the source_profile " + other + ", which is missing.");
    }
    ProfileCredentials source = new ProfileCredentials(this, other, found);
    if (found.containsKey(ID)) {
      return source.own();
    }
    if (visited.contains(other)) {
      throw invalid("leads back to itself by source_profile.");
    }
    return source.any();
  }

  private @Nullable AwsCredentialsProvider ofKind(String kind) throws StoreException {
    return switch (kind.toLowerCase(Locale.ROOT)) {
      case "environment" -> others.in(ProviderKind.ENVIRONMENT);
      case "ecscontainer" -> others.in(ProviderKind.CONTAINER);
      case "ec2instancemetadata" -> others.in(ProviderKind.MACHINE);
      default ->
          throw invalid(
              "credential_source must be Environment, EcsContainer or Ec2InstanceMetadata.");
    };
  }

  private @Nullable AwsCredentialsProvider own() throws StoreException {
    if (values.containsKey(TOKEN_FILE)) {
      return providers.webIdentity(
          required(values, "role_arn"),
          values.get("role_session_name"),
          required(values, TOKEN_FILE));
    }
    if (values.containsKey("sso_account_id") || values.containsKey("sso_role_name")) {
      return singleSignOn();
    }
    AwsCredentialsProvider saved = fixed(files.credentials().section(name));
    if (saved != null) {
      return saved;
    }
    if (values.containsKey("login_session")) {
      return providers.console(required(values, "login_session"));
    }
    if (values.containsKey("credential_process")) {
      return program(required(values, "credential_process"));
    }
    return fixed(files.config().section("profile", name));
  }

  private AwsCredentialsProvider singleSignOn() throws StoreException {
    String session = values.get("sso_session");
    Map<String, String> portal =
        session == null ? values : files.config().section("sso-session", session);
    if (portal == null) {
      throw invalid("names the section [sso-session " + session + "], which is missing.");
    }
    return providers.singleSignOn(
        session != null ? session : required(portal, "sso_start_url"),
        required(portal, "sso_region"),
        required(values, "sso_account_id"),
        required(values, "sso_role_name"));
  }

  @SuppressWarnings("deprecation") // Windows has rules of its own for a command's words.
  private AwsCredentialsProvider program(String command) throws StoreException {
    if (File.separatorChar == '\\') {
      return ProcessCredentialsProvider.builder().command(command).build();
    }
    List<String> words = ShellWords.of(command);
    if (words.isEmpty()) {
      throw invalid("has a quote in credential_process that is not closed.");
    }
    return ProcessCredentialsProvider.builder().command(words).build();
  }

  /** The three parts of a key are never taken from two files. */
  private @Nullable AwsCredentialsProvider fixed(@Nullable Map<String, String> section)
      throws StoreException {
    if (section == null || !section.containsKey(ID)) {
      return null;
    }
    String token =
        section.getOrDefault("aws_security_token", section.getOrDefault("aws_session_token", ""));
    AccessKeys keys =
        AccessKeys.of(
            subject(),
            required(section, ID),
            required(section, "aws_secret_access_key"),
            token.isEmpty() ? null : token);
    return StaticCredentialsProvider.create(AwsProviders.forSdk(keys));
  }

  private String required(Map<String, String> section, String property) throws StoreException {
    String value = section.get(property);
    if (value == null || value.isEmpty()) {
      throw invalid("lacks " + property + ". Check the profile " + name + " in ~/.aws.");
    }
    return value;
  }

  private StoreException invalid(String reason) {
    return StoreException.invalid(subject(), reason);
  }

  private String subject() {
    return "the AWS profile " + name;
  }
}
