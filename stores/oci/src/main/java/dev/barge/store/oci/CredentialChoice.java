package dev.barge.store.oci;

import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** Decides whose key signs. The instance's is never tried unasked. */
record CredentialChoice(OciSettings settings, ConfigProfile profile) {
  private static final String AUTH = "client.auth.";
  private static final String AUTHENTICATOR = "client.custom.authenticator";
  private static final String KEY_FILE = AUTH + "pemfilepath";
  private static final String INSTANCE_CLASS =
      "com.oracle.bmc.hdfs.auth.InstancePrincipalsCustomAuthenticator";
  private static final String KIND_VARIABLE = "OCI_CLI_AUTH";
  private static final String KINDS = "api_key, security_token or instance_principal";

  Credentials.Source choose(String uri) throws StoreException {
    Value keyFile = settings.find(KEY_FILE);
    if (keyFile != null && keyFile.text().contains("PRIVATE KEY")) {
      settings.secrets().add(keyFile.text());
      throw StoreException.invalid(
          keyFile.key(), "holds the key itself. Save it, and give the file's name.");
    }
    Value set = settings.choose(AUTHENTICATOR, KEY_FILE, ConfigProfile.SETTING);
    if (set == null) {
      if (settings.find(AUTH + "userId") != null
          || settings.flag(AUTH + "sessiontoken.enable", false)) {
        return fromSettings();
      }
      settings.refuse(
          "OCI_CLI_USER OCI_CLI_TENANCY OCI_CLI_KEY_FILE OCI_CLI_KEY_CONTENT"
              + " OCI_CLI_SECURITY_TOKEN_FILE OCI_CLI_DELEGATION_TOKEN_FILE",
          "Use a profile, or fs.oci.client.auth.tenantId, userId and pemfilepath.");
      return fromProfile(settings.settings().environment(KIND_VARIABLE), uri);
    }
    if (settings.is(set, AUTHENTICATOR)) {
      if (!set.text().equals(INSTANCE_CLASS)) {
        throw OciSettings.invalid(set, INSTANCE_CLASS + " or unset");
      }
      return new InstancePrincipal(settings);
    }
    return settings.is(set, KEY_FILE) ? fromSettings() : fromProfile(null, uri);
  }

  private Credentials.Source fromSettings() throws StoreException {
    String keyFile = settings.settings().expandHome(required(KEY_FILE));
    String passphrase = OciSettings.textOf(settings.secret(AUTH + "passphrase"));
    if (settings.flag(AUTH + "sessiontoken.enable", false)) {
      return session(required(AUTH + "sessiontoken"), keyFile, passphrase);
    }
    return new ApiKey(
        required(AUTH + "tenantId"),
        required(AUTH + "userId"),
        settings.text(AUTH + "fingerprint"),
        keyFile,
        passphrase);
  }

  private String required(String name) throws StoreException {
    String text = settings.text(name);
    if (text == null) {
      throw StoreException.invalid(
          OciSettings.PREFIX + name, "is not set, though other parts of the key are. Set it.");
    }
    return text;
  }

  private Credentials.Source fromProfile(@Nullable String askedKind, String uri)
      throws StoreException {
    String kind = askedKind != null ? askedKind : kindInProfile();
    if (kind == null) {
      throw StoreException.invalid(
          uri,
          "no credentials were found. Set fs.oci.client.auth.tenantId, userId and pemfilepath, or"
              + " write ~/.oci/config, or on a compute instance set OCI_CLI_AUTH=instance_principal."
              + profile.hint());
    }
    return switch (kind) {
      case "instance_principal" -> new InstancePrincipal(settings);
      case "security_token" ->
          session(
              profile.required("security_token_file"),
              settings.settings().expandHome(profile.required("key_file")),
              profilePassphrase());
      case "api_key" ->
          new ApiKey(
              profile.required("tenancy"),
              profile.required("user"),
              profile.get("fingerprint"),
              settings.settings().expandHome(profile.required("key_file")),
              profilePassphrase());
      default ->
          throw askedKind != null
              ? StoreException.mustBe(KIND_VARIABLE, KINDS, kind)
              : profile.invalid("is for " + kind + ". Use one for " + KINDS + ".");
    };
  }

  private @Nullable String kindInProfile() throws StoreException {
    if (profile.get("delegation_token_file") != null) {
      return "a delegation token";
    }
    String named = profile.get("authentication_type");
    if (named != null) {
      return named;
    }
    if (profile.get("security_token_file") != null) {
      return "security_token";
    }
    return profile.get("key_file") != null || profile.get("user") != null ? "api_key" : null;
  }

  /** The setting lets a passphrase stay in a credential provider, away from its key. */
  private @Nullable String profilePassphrase() throws StoreException {
    String own = profile.get(ConfigProfile.PASSPHRASE);
    return own != null ? own : OciSettings.textOf(settings.secret(AUTH + "passphrase"));
  }

  private SessionFiles session(String tokenFile, String keyFile, @Nullable String passphrase) {
    return new SessionFiles(
        settings.settings().expandHome(tokenFile), keyFile, passphrase, settings.secrets());
  }
}
