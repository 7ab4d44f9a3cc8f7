package dev.barge.store.azure;

import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the Azure CLI's variables say of one account. */
record AzureEnvironment(@Nullable Value key, @Nullable Value sas, @Nullable Value endpoint) {
  private static final String CONNECTION_STRING = "AZURE_STORAGE_CONNECTION_STRING";
  private static final String ENDPOINT = "AZURE_STORAGE_SERVICE_ENDPOINT";
  private static final String PUBLIC_CLOUD = "core.windows.net";

  static AzureEnvironment of(Settings settings, String account) {
    Map<String, String> fields = connectionString(settings);
    if (isFor(account, fields)) {
      return new AzureEnvironment(
          variable(CONNECTION_STRING, fields.get("accountkey")),
          variable(CONNECTION_STRING, fields.get("sharedaccesssignature")),
          variable(CONNECTION_STRING, blobEndpoint(account, fields)));
    }
    String named = settings.environment("AZURE_STORAGE_ACCOUNT");
    if (named != null && !named.equalsIgnoreCase(account)) {
      return new AzureEnvironment(null, null, null);
    }
    String endpoint = settings.environment(ENDPOINT);
    return new AzureEnvironment(
        variable("AZURE_STORAGE_KEY", settings.environment("AZURE_STORAGE_KEY")),
        variable("AZURE_STORAGE_SAS_TOKEN", settings.environment("AZURE_STORAGE_SAS_TOKEN")),
        variable(
            ENDPOINT,
            endpoint != null && (named != null || names(endpoint, account)) ? endpoint : null));
  }

  /** The string of an account in another of Azure's clouds has only the end of its host. */
  private static @Nullable String blobEndpoint(String account, Map<String, String> fields) {
    String suffix = fields.getOrDefault("endpointsuffix", PUBLIC_CLOUD);
    return fields.getOrDefault(
        "blobendpoint",
        suffix.equals(PUBLIC_CLOUD) ? null : "https://" + account + ".blob." + suffix);
  }

  private static Map<String, String> connectionString(Settings settings) {
    Map<String, String> fields = new HashMap<>();
    String text = Objects.requireNonNullElse(settings.environment(CONNECTION_STRING), "");
    for (String field : text.split(";", -1)) {
      String[] pair = field.split("=", 2);
      if (pair.length == 2) {
        fields.put(pair[0].strip().toLowerCase(Locale.ROOT), pair[1].strip());
      }
    }
    return fields;
  }

  /** A string that holds a SAS token names its account only in the endpoint. */
  private static boolean isFor(String account, Map<String, String> fields) {
    String name = fields.get("accountname");
    return name != null
        ? name.equalsIgnoreCase(account)
        : names(fields.getOrDefault("blobendpoint", ""), account);
  }

  private static boolean names(String endpoint, String account) {
    return endpoint.contains("://" + account + ".") || endpoint.matches(".*/" + account + "/?");
  }

  private static @Nullable Value variable(String name, @Nullable String text) {
    return text == null ? null : new Value(name, text, Settings.Origin.SHARED);
  }
}
