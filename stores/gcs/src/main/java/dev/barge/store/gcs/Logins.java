package dev.barge.store.gcs;

import dev.barge.http.Origin;
import dev.barge.store.ClientEnvironment;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the login from the settings of both the old connector and the new. */
record Logins(GcsSettings settings) {
  static final String HOW_TO_LOG_IN =
      "Set fs.gs.auth.service.account.json.keyfile or GOOGLE_APPLICATION_CREDENTIALS,"
          + " or fs.gs.auth.type=UNAUTHENTICATED for a public bucket.";

  private static final String ACCOUNT = "auth.service.account.";
  private static final String JSON_FILE = ACCOUNT + "json.keyfile";
  private static final String REFRESH_TOKEN = "auth.refresh.token";
  private static final String FEDERATION = "WORKLOAD_IDENTITY_FEDERATION_CREDENTIAL_CONFIG_FILE";

  private static final String FEDERATION_FILE =
      "auth.workload.identity.federation.credential.config.file";

  private record Choice(@Nullable Value value, StoreFunction<Value, Login> factory) {}

  /** On the client, chooses the bucket's login. On a worker, stands for that one. */
  static Login share(GcsSettings settings, String bucket) throws StoreException {
    ClientEnvironment client = settings.client();
    String name = "the login for " + bucket;
    if (client.isRemote()) {
      List<String> told = client.<List<String>>query(name).ask("");
      return told.isEmpty() ? new Login.Anonymous() : new Login.OfClient(told.get(0), told.get(1));
    }
    Login login = new Logins(settings).choose();
    client.offer(
        name,
        unused ->
            login instanceof Login.Anonymous
                ? List.of()
                : List.of(login.name(), Integer.toString(login.hashCode())));
    return login;
  }

  private Login choose() throws StoreException {
    Login own = own();
    String account = own instanceof Login.Anonymous ? null : impersonated();
    return account == null ? own : new Login.Impersonation(account, own);
  }

  /** A key on the command line must beat the type in a cluster's files, so origins rank first. */
  private Login own() throws StoreException {
    Value enabled = settings.find(ACCOUNT + "enable", "enable.service.account.auth");
    List<Choice> choices =
        List.of(
            new Choice(settings.find("auth.type"), this::ofType),
            new Choice(
                settings.find("auth.access.token.provider", "auth.access.token.provider.impl"),
                Logins::refuseClass),
            new Choice(
                enabled != null && enabled.text().equalsIgnoreCase("false") ? enabled : null,
                this::withoutServiceAccount),
            new Choice(settings.secret(ACCOUNT + "private.key"), this::inlineKey),
            new Choice(settings.find(JSON_FILE), this::jsonFile),
            new Choice(
                settings.find(ACCOUNT + "keyfile", "service.account.auth.keyfile"),
                file ->
                    new Login.P12File(email(file), settings.settings().expandHome(file.text()))),
            new Choice(settings.secret(REFRESH_TOKEN), this::user),
            new Choice(settings.find(FEDERATION_FILE), this::jsonFile));
    for (Settings.Origin origin : Settings.Origin.values()) {
      for (Choice choice : choices) {
        Value value = choice.value();
        if (value != null && value.origin() == origin) {
          return choice.factory().apply(value);
        }
      }
    }
    return applicationDefault();
  }

  private Login ofType(Value type) throws StoreException {
    return switch (type.text().toUpperCase(Locale.ROOT)) {
      case "COMPUTE_ENGINE" -> machine();
      case "SERVICE_ACCOUNT_JSON_KEYFILE" ->
          jsonFile(present(settings.find(JSON_FILE), type, JSON_FILE));
      case FEDERATION -> jsonFile(present(settings.find(FEDERATION_FILE), type, FEDERATION_FILE));
      case "APPLICATION_DEFAULT" -> applicationDefault();
      case "USER_CREDENTIALS" -> user(type);
      case "UNAUTHENTICATED" -> new Login.Anonymous();
      case "ACCESS_TOKEN_PROVIDER" -> refuseClass(type);
      default ->
          throw StoreException.invalid(
              type.key(),
              "must be one of COMPUTE_ENGINE, SERVICE_ACCOUNT_JSON_KEYFILE, APPLICATION_DEFAULT,"
                  + " USER_CREDENTIALS, UNAUTHENTICATED, "
                  + FEDERATION
                  + ".");
    };
  }

  private static Login refuseClass(Value setting) throws StoreException {
    throw StoreException.invalid(
        setting.key(),
        "Barge cannot load a token provider class. Use -D fs.gs.auth.type=APPLICATION_DEFAULT,"
            + " or -D fs.gs.auth.service.account.json.keyfile=FILE.");
  }

  private Login withoutServiceAccount(Value disabled) throws StoreException {
    if (settings.secret(REFRESH_TOKEN) != null) {
      return user(disabled);
    }
    if ("true".equalsIgnoreCase(settings.text("auth.null.enable"))) {
      return new Login.Anonymous();
    }
    throw StoreException.invalid(
        disabled.key(), "is false, which leaves no credentials. Set fs.gs.auth.type.");
  }

  private Login inlineKey(Value key) throws StoreException {
    return new Login.InlineKey(
        key.key(),
        email(key),
        GcsSettings.textOf(settings.credential(ACCOUNT + "private.key.id")),
        key.text());
  }

  private Login user(Value wantedBy) throws StoreException {
    Login.User user =
        new Login.User(
            "fs.gs." + REFRESH_TOKEN,
            needed(wantedBy, "auth.client.id"),
            needed(wantedBy, "auth.client.secret"),
            needed(wantedBy, REFRESH_TOKEN));
    settings.secrets().add(user.clientSecret());
    return user;
  }

  private String email(Value wantedBy) throws StoreException {
    return needed(wantedBy, ACCOUNT + "email", "service.account.auth.email");
  }

  private String needed(Value wantedBy, String... names) throws StoreException {
    return present(settings.credential(names), wantedBy, names[0]).text();
  }

  private static Value present(@Nullable Value value, Value wantedBy, String name)
      throws StoreException {
    if (value == null) {
      throw StoreException.invalid(wantedBy.key(), "needs fs.gs." + name + " too.");
    }
    return value;
  }

  private Login jsonFile(Value file) {
    return new Login.JsonFile(settings.settings().expandHome(file.text()));
  }

  /** Google's library would look in the process's environment, and not in the job's. */
  private Login applicationDefault() throws StoreException {
    Settings all = settings.settings();
    String named =
        all.environment("GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE");
    if (named != null) {
      return new Login.JsonFile(all.expandHome(named));
    }
    settings.refuse("CLOUDSDK_AUTH_ACCESS_TOKEN CLOUDSDK_AUTH_ACCESS_TOKEN_FILE", HOW_TO_LOG_IN);
    for (String gcloud : gcloudDirectories(all)) {
      Path saved = Path.of(gcloud, "application_default_credentials.json");
      if (Files.exists(saved)) {
        return new Login.JsonFile(saved.toString());
      }
    }
    if (Boolean.parseBoolean(all.environment("NO_GCE_CHECK"))) {
      throw StoreException.denied(
          "Google Cloud Storage", "no credentials were found. " + HOW_TO_LOG_IN);
    }
    return machine();
  }

  /** Only Windows has APPDATA. */
  private static List<String> gcloudDirectories(Settings all) {
    String named = all.environment("CLOUDSDK_CONFIG");
    if (named != null) {
      return List.of(named);
    }
    return Stream.concat(
            Stream.ofNullable(all.environment("APPDATA")).map(data -> data + "/gcloud"),
            Stream.ofNullable(all.environment("HOME")).map(home -> home + "/.config/gcloud"))
        .toList();
  }

  private Login machine() throws StoreException {
    String variable = "GCE_METADATA_HOST";
    String host =
        Objects.requireNonNullElse(
            settings.settings().environment(variable), "metadata.google.internal");
    return new Login.Machine(Origin.of(Origin.parse(host, false, variable)));
  }

  private @Nullable String impersonated() throws StoreException {
    String key = "auth.impersonation.service.account";
    String user =
        Objects.requireNonNullElse(
            settings.settings().environment("HADOOP_USER_NAME"), System.getProperty("user.name"));
    Value account = settings.find(key + ".for.user." + user);
    if (account == null) {
      settings.refuse(key + ".for.group.*", "Set fs.gs." + key + ".for.user." + user + ".");
      account = settings.find(key);
    }
    return account != null
        ? account.text()
        : settings.settings().clientVariable("CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT");
  }
}
