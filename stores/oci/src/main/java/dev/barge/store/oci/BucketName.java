package dev.barge.store.oci;

import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The authority of a URI.
 *
 * @param region null unless it follows the namespace, as in {@code bucket@namespace.region}
 */
record BucketName(String bucket, String namespace, @Nullable String region) {
  private static final Pattern FORM =
      Pattern.compile("(?!\\.\\.?@)([\\w.-]{1,256})@([\\w-]+)(?:\\.([A-Za-z0-9-]+))?");

  static BucketName of(Location location) throws StoreException {
    Matcher parts = FORM.matcher(location.authority());
    if (location.login() != null || !parts.matches()) {
      // What was typed is left out, since it may be a mistyped login.
      throw StoreException.invalid(
          location.scheme() + "://...",
          "a bucket and its namespace must follow, as in oci://BUCKET@NAMESPACE/PATH."
              + " \"oci os ns get\" prints the namespace.");
    }
    return new BucketName(parts.group(1), parts.group(2), parts.group(3));
  }
}
