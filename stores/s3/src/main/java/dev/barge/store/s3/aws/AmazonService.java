package dev.barge.store.s3.aws;

import dev.barge.http.Origin;
import dev.barge.http.PercentEncoding;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.Tls;
import dev.barge.http.Xml;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.s3.Action;
import dev.barge.store.s3.S3Errors;
import dev.barge.store.s3.S3Listing;
import dev.barge.store.s3.Service;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.RenewedKeys;
import dev.barge.store.s3.config.BucketSettings;
import dev.barge.store.s3.config.Endpoint;
import dev.barge.store.s3.config.KnownSettings;
import dev.barge.store.s3.config.ObjectOptions;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Amazon S3, and the servers that imitate it. */
final class AmazonService implements Service {
  private static final Profile PROFILE =
      new Profile("S3", "x-amz-", 1024, 1L << 30, /* reportsCrc64= */ false, S3Listing.BY_TOKEN);

  private final AwsSigner signer = new AwsSigner();

  @Override
  public Profile profile() {
    return PROFILE;
  }

  @Override
  public Setup configure(Location location, Settings all) throws StoreException {
    String name = location.authority();
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,254}")) {
      // What was typed is left out, since it may be a mistyped login.
      throw StoreException.invalid(
          location.scheme() + "://...",
          "a bucket's name must follow, as in s3://BUCKET/PATH. A host goes in AWS_ENDPOINT_URL.");
    }
    BucketSettings settings = new BucketSettings(all, name);
    KnownSettings.checkS3a(settings);
    AwsProfile profile = new AwsProfile(settings);
    Endpoint endpoint = new AmazonEndpoint(settings, profile).resolve();
    ObjectOptions options = ObjectOptions.resolve(settings, endpoint);
    Origin origin = endpoint.origin();
    Route route =
        new Route(
            origin,
            settings.proxy(origin.secure(), origin.host()),
            Tls.to(origin, all, profile::caBundle, AwsProfile.CA_BUNDLE),
            all.gate());
    return new Setup(
        endpoint,
        route,
        RenewedKeys.share(
            location,
            all,
            () ->
                new AwsKeySource(
                    new AwsProviderChain(settings, profile, location, endpoint.region()))),
        options,
        endpoint.pathStyle() || endpoint.followsRegion()
            ? "Check the endpoint."
            : "Check the endpoint, or set fs.s3a.path.style.access=true.");
  }

  @Override
  public Map<String, String> sign(
      Request request, Endpoint endpoint, String path, AccessKeys keys) {
    return signer.sign(request, endpoint, path, keys, Instant.now());
  }

  @Override
  public boolean isPlainS3() {
    return true;
  }

  @Override
  public boolean allowsMultipart(Location location, Settings settings) throws StoreException {
    return new BucketSettings(settings, location.authority())
        .flag("multipart.uploads.enabled", true);
  }

  @Override
  public String namespace(Endpoint endpoint) {
    return endpoint.namespace();
  }

  @Override
  public String copySource(Endpoint endpoint, String key) {
    return endpoint.bucket() + "/" + PercentEncoding.encodePath(key);
  }

  @Override
  public ServerError error(Response response, Xml body, @Nullable AccessKeys keys) {
    ServerError error = S3Errors.of(response, body);
    return error.code().equals("InvalidStorageClass")
        ? new ServerError(
            response,
            error.code(),
            "It has no such class; check --storage-class or fs.s3a.create.storage.class. The server says: "
                + error.text(),
            error.category())
        : error;
  }

  @Override
  public boolean mayMeanExpiry(int status, @Nullable AccessKeys keys) {
    return status == 400;
  }

  @Override
  public String regionNamedIn(Response response, Xml body) {
    return Objects.requireNonNullElse(
        response.header("x-amz-bucket-region"), body.child("Region").text());
  }

  @Override
  public String right(Request request) {
    return "s3:" + Action.of(request).inS3;
  }

  @Override
  public boolean mayMeanWrongRegion(Request request, Response response, Xml body) {
    return response.status() == 301
        || (response.status() == 400 && request.method.equals("HEAD"))
        || body.child("Code").text().equals("IllegalLocationConstraintException");
  }
}
