package dev.barge.store.gcs;

import dev.barge.http.Origin;
import dev.barge.store.StoreException;
import java.net.URI;

/**
 * Where the JSON and XML APIs are served.
 *
 * @param root the path above both, with no trailing slash
 */
record Endpoint(Origin origin, String root) {
  private static final Origin GOOGLE = new Origin(true, "storage.googleapis.com", 443);

  static Endpoint resolve(GcsSettings settings) throws StoreException {
    URI url = settings.url("storage.root.url");
    if (url == null) {
      settings.refuse(
          "STORAGE_EMULATOR_HOST CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE"
              + " GOOGLE_CLOUD_UNIVERSE_DOMAIN=googleapis.com",
          "Name the server in fs.gs.storage.root.url.");
    }
    // Old connectors' default serves only the JSON API.
    if (url == null || url.getHost().equalsIgnoreCase("www.googleapis.com")) {
      return new Endpoint(GOOGLE, "");
    }
    return new Endpoint(Origin.of(url), url.getRawPath().replaceFirst("/+$", ""));
  }

  /** Equal where a bucket's name means the same bucket, as at all of Google's own hosts. */
  String namespace() {
    return origin.host().endsWith(".googleapis.com") ? GOOGLE.host() : origin.authority() + root;
  }
}
