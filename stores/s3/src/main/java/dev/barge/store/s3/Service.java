package dev.barge.store.s3;

import dev.barge.http.PercentEncoding;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Xml;
import dev.barge.http.objects.Preconditions;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.RestBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.store.s3.config.ObjectOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What sets one service apart from the others that speak S3's protocol. */
public interface Service {
  Profile profile();

  /** Reads the user's settings for a bucket. Opens no connection. */
  Setup configure(Location location, Settings settings) throws StoreException;

  /** The request's headers, with those that authenticate it. The path is as it will be sent. */
  Map<String, String> sign(Request request, Endpoint endpoint, String path, AccessKeys keys);

  /** Equal for endpoints behind which a bucket's name means one bucket, and the server can copy. */
  String namespace(Endpoint endpoint);

  /** How a request for a copy names its source. */
  String copySource(Endpoint endpoint, String key);

  ServerError error(Response response, Xml body, @Nullable AccessKeys keys);

  /** Whether a reply to HEAD with this status may mean that the keys have expired. */
  boolean mayMeanExpiry(int status, @Nullable AccessKeys keys);

  /** The region that an error sends the client to, or an empty string. */
  default String regionNamedIn(Response response, Xml body) {
    return "";
  }

  /** Whether an error that names no region may be due to a wrong one. */
  default boolean mayMeanWrongRegion(Request request, Response response, Xml body) {
    return false;
  }

  default String encodePath(String path) {
    return PercentEncoding.encodePath(path);
  }

  /** The metadata directive by which a copy gets the request's metadata, and not its source's. */
  default String replaceDirective() {
    return "REPLACE";
  }

  /** The same for tags. */
  default String replaceTagsDirective() {
    return replaceDirective();
  }

  /** Whether its one condition is a header that forbids overwriting. */
  default boolean forbidsOverwrites() {
    return false;
  }

  /** As {@link Preconditions.Syntax}. */
  default Map<String, String> condition(@Nullable String version) {
    return Preconditions.byEtag("\"").of(version);
  }

  /** Whether it is S3's own protocol, which any server may be speaking, and not one vendor's. */
  default boolean isPlainS3() {
    return false;
  }

  default boolean allowsMultipart(Location location, Settings settings) throws StoreException {
    return true;
  }

  /** Whether a listing may lag behind the writes and deletes that reads already show. */
  default boolean listsLate() {
    return false;
  }

  /** Fails if the bucket is of a kind that does not list as others do. */
  default void requireUsualKind(RestBucket<?> bucket) throws StoreException {}

  /** The action that a policy must allow for a request. */
  String right(Request request);

  /** For requests that read a range. */
  default Map<String, String> rangeHeaders() {
    return Map.of();
  }

  /** Why this key, whatever its length, may be neither written nor deleted; null if it may. */
  default @Nullable String keyProblem(String key) {
    return null;
  }

  /** Why an object cannot have this metadata, if the server might not say so itself. */
  default @Nullable String metadataProblem(Map<String, String> metadata) {
    return null;
  }

  /**
   * A service's constants.
   *
   * @param name as in messages; in lower case, it starts a bucket's identity
   * @param maxCopyBytes the largest object that the server is asked to copy in one request
   * @param reportsCrc64 the server says what it received, where Amazon's checks a CRC32C
   */
  record Profile(
      String name,
      String headerPrefix,
      int maxKeyBytes,
      long maxCopyBytes,
      boolean reportsCrc64,
      S3Listing listing) {}

  /**
   * How to reach one bucket.
   *
   * @param ifUnknownHost what the user can do if the endpoint's name does not resolve
   */
  record Setup(
      Endpoint endpoint,
      Route route,
      KeySource keys,
      ObjectOptions options,
      String ifUnknownHost) {}
}
