package dev.barge.store.azure;

import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The container that a URI names.
 *
 * @param host as typed, or completed if only the account was
 */
record Address(String scheme, String container, String account, String host) {
  private static final Pattern AUTHORITY =
      Pattern.compile("([a-z0-9$][a-z0-9-]{0,62})@((?i)([a-z0-9-]+)(\\.[a-z0-9.-]+)?)");
  private static final Pattern SIGNATURE = Pattern.compile("\\?(.*&)?sig=");

  static Address of(Location location) throws StoreException {
    // What was typed is left out of these errors, since it may hold a secret.
    String subject = location.scheme() + "://...";
    Matcher authority = AUTHORITY.matcher(location.authority());
    if (location.login() != null || !authority.matches()) {
      throw StoreException.invalid(
          subject,
          "a container in lower case and an account must follow, as in "
              + location.scheme()
              + "://CONTAINER@ACCOUNT."
              + (location.scheme().startsWith("wasb") ? "blob" : "dfs")
              + ".core.windows.net/PATH. Another server goes in fs.azure.endpoint.");
    }
    if (SIGNATURE.matcher(location.path()).find()) {
      throw StoreException.invalid(
          subject,
          "a SAS token cannot be part of the URI. Give it in AZURE_STORAGE_SAS_TOKEN or"
              + " fs.azure.sas.fixed.token.");
    }
    String host = authority.group(2).toLowerCase(Locale.ROOT);
    return new Address(
        location.scheme(),
        authority.group(1),
        authority.group(3).toLowerCase(Locale.ROOT),
        authority.group(4) == null ? host + ".blob.core.windows.net" : host);
  }

  String blobHost() {
    return host.replaceFirst("\\.dfs\\.", ".blob.");
  }

  /** The names under which settings may know the account, the typed one first. */
  List<String> hosts() {
    return Stream.of(host, blobHost(), blobHost().replaceFirst("\\.blob\\.", ".dfs."))
        .distinct()
        .toList();
  }
}
