package dev.barge.store.s3;

import dev.barge.http.HttpDates;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Xml;
import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PageRequest;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.RestBucket;
import dev.barge.http.objects.ServerError;
import dev.barge.http.objects.Tags;
import dev.barge.store.Attributes;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.store.s3.config.ObjectOptions;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One bucket of a service that speaks S3's protocol. Anonymous requests have no keys. */
final class Bucket extends RestBucket<Optional<AccessKeys>> {
  final Service service;

  private final KeySource credentials;
  final ObjectOptions options;
  final ObjectHeaders headers;

  final Tags tags =
      new Tags(
          error ->
              error.status() == 501
                  || (S3Errors.isUnsupported(error) && error.mentions("unsupported")));
  private volatile Destination destination;

  /** What the server calls itself. Null until a reply has told. */
  private volatile @Nullable String software;

  private volatile boolean recentMinio;

  /** The last at which a request succeeded. */
  private volatile @Nullable Destination confirmed;

  /** An endpoint, and the connections to it. */
  private record Destination(Endpoint endpoint, Route route) {}

  Bucket(Service service, Location location, Service.Setup setup) {
    super(service.profile().name(), location, setup.ifUnknownHost());
    this.service = service;

    this.credentials = setup.keys();
    this.options = setup.options();
    this.headers = new ObjectHeaders(service.profile().headerPrefix());

    this.destination = new Destination(setup.endpoint(), setup.route());
  }

  Endpoint endpoint() {
    return destination.endpoint();
  }

  /** As far as its replies so far tell. */
  boolean isMinio() {
    return "MinIO".equals(software);
  }

  /** Whether it is from August 2024 or later, when its replies gained a header. */
  boolean isRecentMinio() {
    return recentMinio;
  }

  boolean isCloudflare() {
    return "cloudflare".equals(software);
  }

  /** By its address, or as far as its replies so far tell. */
  boolean isAmazon() {
    return "AmazonS3".equals(software) || endpoint().followsRegion();
  }

  /** Asks which server it is, if no reply has told yet, as in a worker. */
  Bucket identified() {
    if (software == null && !isKnownServer()) {
      try {
        call(Request.bucket("HEAD", ""));
      } catch (StoreException refusal) {
        // A refusal names the server too, and an outage shows again in the next request.
      }
    }
    return this;
  }

  boolean isSeaweed() {
    return String.valueOf(software).startsWith("SeaweedFS");
  }

  /** Whether it is known to keep what it accepts. Any server may be behind an S3 endpoint. */
  boolean isKnownServer() {
    return !service.isPlainS3() || isAmazon() || isMinio();
  }

  @Override
  public Route route() {
    return destination.route();
  }

  Page page(PageRequest request) throws StoreException {
    return service.profile().listing().page(this, request);
  }

  @Override
  public String identity() {
    return server() + "/" + endpoint().bucket();
  }

  /** The service and the namespace of the bucket's name, as the start of a URI. */
  String server() {
    return service.profile().name().toLowerCase(Locale.ROOT)
        + "://"
        + service.namespace(endpoint());
  }

  boolean sharesServerAndUserWith(Bucket other) {
    String user = credentials.user();
    return server().equals(other.server()) && user != null && user.equals(other.credentials.user());
  }

  /** The headers that give a new object its attributes and the user's options. */
  Map<String, String> creating(String key, Attributes attributes) throws StoreException {
    String problem = service.metadataProblem(ObjectMetadata.metadata(attributes));
    if (problem != null) {
      throw StoreException.invalid(
          uri(key), problem + ". Change it at the source, or --exclude the file.");
    }
    Map<String, String> all = new HashMap<>(headers.of(attributes, isAmazon()));
    if (!isKnownServer()) {
      all.putAll(MetadataNameList.header(uri(key), attributes.userMetadata()));
    }
    if (isSeaweed() && HttpDates.millis(all.get("expires")) == 0) {
      // It refuses one that is no date, which the metadata holds too.
      all.remove("expires");
    }
    all.putAll(options.creating(key));
    all.putAll(options.customerKey());
    return all;
  }

  /** Sends the request that makes an object, with its tags if the server keeps any. */
  <T> T withTags(Attributes attributes, Request.Sender<T> write) throws StoreException {
    return tags.sending(headers.tagging(attributes), write);
  }

  /** Has OSS and COS encode the key in their reply, since XML cannot hold every key. */
  Request encodingKey(Request request) {
    return service.profile().reportsCrc64() ? request.query("encoding-type", "url") : request;
  }

  /** COS documents no way to have the key encoded in every reply about an object. */
  @Override
  protected boolean echoesKey(Request request) {
    return request.key != null && !request.query.containsKey("tagging");
  }

  @Override
  protected Optional<AccessKeys> prepare(Request request) throws StoreException {
    String problem =
        request.key == null || request.isRead() ? null : service.keyProblem(request.key);
    if (problem != null) {
      throw StoreException.invalid(uri(request.subject), problem + ".");
    }
    request.headers(options.always());
    return Optional.ofNullable(credentials.current());
  }

  /** Follows one redirect to the bucket's region. */
  @Override
  protected Response exchange(Request request, Optional<AccessKeys> keys) throws StoreException {
    for (boolean redirected = false; ; redirected = true) {
      Destination taken = destination;
      Response response = exchange(taken, request, keys.orElse(null));
      // Keys that may only put get nothing but denials before they do.
      if (response.status() < 300 || (response.status() == 403 && confirmed == null)) {
        software = Objects.requireNonNullElse(response.header("server"), "");
        recentMinio = isMinio() && response.header("x-ratelimit-limit") != null;
      }
      if (response.status() < 300) {
        confirmed = taken;
        return response;
      }
      if (redirected
          || response.status() > 400
          || !movedRegion(taken, region(taken, request, response, keys.orElse(null)))) {
        return response;
      }
    }
  }

  @Override
  protected StoreException refusal(
      Request request, Optional<AccessKeys> used, Response reply, byte[] body)
      throws StoreException {
    AccessKeys keys = used.orElse(null);
    ServerError error = service.error(reply, Xml.parseError(body), keys);
    if (request.method.equals("HEAD") && service.mayMeanExpiry(error.status(), keys)) {
      error = retryAsGet(error, request, keys);
    }
    if (error.category() == ErrorCategory.EXPIRED && keys != null && credentials.renew(keys)) {
      return StoreException.unavailable(
          uri(request.subject), "the credentials keep expiring.", error);
    }
    StoreException failure = error.needing(service.right(request)).explain(uri(request.subject));
    return error.category() == ErrorCategory.KEYS_REFUSED ? withRegionAdvice(failure) : failure;
  }

  /**
   * The bucket's region, or an empty string. Of some regions, Amazon tells only in reply to
   * HeadBucket.
   */
  private String region(
      Destination taken, Request request, Response response, @Nullable AccessKeys keys)
      throws StoreException {
    Xml body = Xml.parseError(response.errorBody());
    String named = service.regionNamedIn(response, body);
    if (!named.isEmpty()
        || !service.mayMeanWrongRegion(request, response, body)
        || taken.equals(confirmed)) {
      return named;
    }
    try (Response reply = exchange(taken, Request.bucket("HEAD", request.subject), keys)) {
      return service.regionNamedIn(reply, Xml.parseError(reply.errorBody()));
    }
  }

  /** A reply to HEAD has no body to tell expired keys from a bad request, but one to GET has. */
  private ServerError retryAsGet(ServerError bare, Request head, @Nullable AccessKeys keys)
      throws StoreException {
    Request get = Request.object("GET", head.subject).headers(head.headers);
    try (Response response = exchange(destination, get.header("range", "bytes=0-0"), keys)) {
      return response.status() == bare.status()
          ? service.error(response, Xml.parseError(response.errorBody()), keys)
          : bare;
    }
  }

  private boolean movedRegion(Destination taken, String region) {
    if (region.equals(taken.endpoint().region())
        || !Endpoint.isRegion(region)
        || taken.endpoint().regionIs() == Endpoint.RegionIs.BINDING) {
      return false;
    }
    Endpoint moved = taken.endpoint().inRegion(region);
    destination = new Destination(moved, taken.route().to(moved.origin()));
    taken.route().close();
    return true;
  }

  private Response exchange(Destination taken, Request request, @Nullable AccessKeys keys)
      throws StoreException {
    String path = service.encodePath(taken.endpoint().path(request.key));
    Map<String, String> signed =
        keys == null ? request.headers : service.sign(request, taken.endpoint(), path, keys);
    return transmit(request, taken.route(), request.target(path), signed);
  }

  @Override
  public StoreException translate(Request request, Route route, Exception error) {
    StoreException failure = super.translate(request, route, error);
    return failure.kind() == Kind.UNAVAILABLE ? withRegionAdvice(failure) : failure;
  }

  /** Keys for China or GovCloud, and a subnet with only a gateway to S3, serve one region. */
  private StoreException withRegionAdvice(StoreException failure) {
    return endpoint().regionIs() == Endpoint.RegionIs.GUESSED && !"AmazonS3".equals(software)
        ? failure.adding("No region is set, so us-east-1 was tried; set AWS_REGION.")
        : failure;
  }

  @Override
  public void close() {
    destination.route().close();
    credentials.close();
  }
}
