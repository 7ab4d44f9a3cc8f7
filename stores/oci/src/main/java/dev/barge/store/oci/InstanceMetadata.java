package dev.barge.store.oci;

import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.store.Lazy;
import dev.barge.store.RequestGate;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Threads;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** The metadata service of a compute instance, version 2. */
final class InstanceMetadata {
  private static final String VARIABLE = "OCI_METADATA_BASE_URL";
  private static final String USUAL_URL = "http://169.254.169.254/opc/v2/";
  private static final String HINT = "An instance principal works only on an OCI compute instance.";
  private static final Duration OPENING_LIMIT = Duration.ofSeconds(15);

  private final Origin origin;
  private final String basePath;
  private final Lazy<Region> region = new Lazy<>();

  InstanceMetadata(Settings settings) throws StoreException {
    URI url =
        Origin.parse(
            Objects.requireNonNullElse(settings.environment(VARIABLE), USUAL_URL), false, VARIABLE);
    this.origin = Origin.of(url);
    this.basePath = url.getRawPath().replaceFirst("/$", "") + "/";
    if (origin.secure()) {
      throw StoreException.invalid(VARIABLE, "must start with http://, as the service has no TLS.");
    }
  }

  String url(String path) {
    return origin + basePath + path;
  }

  byte[] get(String path) throws StoreException {
    // Never through a proxy, which would see the instance's private key or answer with its own.
    Route route = new Route(origin, null, null, RequestGate.OPEN);
    try (route;
        Response response =
            route.exchange(
                "GET", basePath + path, Map.of("authorization", "Bearer Oracle"), null)) {
      int status = response.status();
      if (status != 200) {
        throw new StoreException(
            status == 429 || status >= 500 ? Kind.UNAVAILABLE : Kind.DENIED,
            url(path),
            "the instance's metadata service answered " + status + ".");
      }
      return response.document();
    } catch (IOException e) {
      throw route.explain(url(path), e, "Check " + VARIABLE + ".").adding(HINT);
    }
  }

  Region region() throws StoreException {
    return region.get(this::askForRegion);
  }

  private Region askForRegion() throws StoreException {
    String path = "instance/regionInfo";
    byte[] document = get(path);
    try {
      Json info = Json.parse(document);
      return new Region(info.required("regionIdentifier"), info.required("realmDomainComponent"));
    } catch (IOException e) {
      throw StoreException.denied(url(path), "names no region. " + HINT, e);
    }
  }

  /** For a store that is being opened, when nothing else would end the wait. */
  Region regionOrGiveUp() throws StoreException {
    try {
      return Threads.within(OPENING_LIMIT, "oci-region", this::region);
    } catch (ExecutionException e) {
      throw StoreException.explaining(url(""), e.getCause() instanceof Exception why ? why : e);
    } catch (TimeoutException e) {
      throw StoreException.unavailable(url(""), "does not answer. " + HINT, e);
    }
  }
}
