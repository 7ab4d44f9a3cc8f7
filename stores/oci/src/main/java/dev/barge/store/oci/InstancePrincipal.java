package dev.barge.store.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Expiring;
import dev.barge.http.Json;
import dev.barge.http.Origin;
import dev.barge.http.Response;
import dev.barge.http.Route;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Trades an instance's certificate for a short-lived token, at the federation service. */
final class InstancePrincipal implements Credentials.Source {
  private static final String URL_VARIABLE = "OCI_SDK_AUTH_CLIENT_REGION_URL";
  private static final String CERTIFICATE = "identity/cert.pem";
  private static final String KEY = "identity/key.pem";
  private static final Pattern TENANCY =
      Pattern.compile("(?:OU=opc-tenant|O=opc-identity):([\\w.:-]+)");

  private final OciSettings settings;
  final InstanceMetadata metadata;

  InstancePrincipal(OciSettings settings) throws StoreException {
    this.settings = settings;
    this.metadata = new InstanceMetadata(settings.settings());
  }

  /** The certificates are rotated every few hours, so they are read each time. */
  @Override
  public Expiring<Signer> obtain() throws StoreException {
    try {
      X509Certificate leaf = certificate(CERTIFICATE);
      Signer instance = signer(leaf);
      KeyPair session = Rsa.newKeyPair();
      Base64.Encoder base64 = Base64.getEncoder();
      byte[] intermediate = certificate("identity/intermediate.pem").getEncoded();
      Map<String, ?> application =
          Map.of(
              "certificate", base64.encodeToString(leaf.getEncoded()),
              "intermediateCertificates", List.of(base64.encodeToString(intermediate)),
              "publicKey", base64.encodeToString(session.getPublic().getEncoded()),
              "purpose", "DEFAULT",
              "fingerprintAlgorithm", "SHA256");
      long now = System.currentTimeMillis();
      SecurityToken token =
          token(instance, Signer.withJson(Request.at("POST", "/v1/x509", ""), application));
      return new Expiring<>(
          token.signer(session.getPrivate()),
          now + token.lifetimeMillis * 3 / 4,
          now + token.lifetimeMillis);
    } catch (GeneralSecurityException e) {
      throw StoreException.denied(
          metadata.url("identity/"),
          "has no usable certificate: " + StoreException.summary(e) + ".",
          e);
    }
  }

  private X509Certificate certificate(String path) throws StoreException, CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(metadata.get(path)));
  }

  private Signer signer(X509Certificate leaf) throws StoreException, CertificateException {
    PemKey key = PemKey.parse(new String(metadata.get(KEY), UTF_8), null, metadata.url(KEY));
    if (!key.fingerprint().equals(PemKey.fingerprintOf(leaf.getPublicKey()))) {
      // They were rotated between the two requests.
      throw StoreException.unavailable(
          metadata.url(KEY), "is not the key of the instance's certificate.");
    }
    Matcher tenancy = TENANCY.matcher(leaf.getSubjectX500Principal().getName());
    if (!tenancy.find()) {
      throw new CertificateException("it names no tenancy");
    }
    String fingerprint =
        Rsa.fingerprint(Algorithm.SHA256, leaf.getEncoded()).toUpperCase(Locale.ROOT);
    return new Signer(tenancy.group(1) + "/fed-x509-sha256/" + fingerprint, key.key());
  }

  private SecurityToken token(Signer instance, Request request) throws StoreException {
    String named = settings.settings().environment(URL_VARIABLE);
    Origin origin =
        named == null
            ? metadata.region().service("auth")
            : Origin.of(Origin.parse(named, true, URL_VARIABLE));
    String url = origin + request.path;
    Route route = settings.routeTo(origin);
    try (route;
        Response response =
            route.exchange(
                request.method,
                request.path,
                instance.sign(request, origin, request.path),
                request.body)) {
      if (response.status() >= 300) {
        throw OciErrors.explain(
            OciErrors.of(response, response.errorBody()),
            url,
            "The instance's certificate got no token.");
      }
      return new SecurityToken(
          Json.parse(response.document()).required("token"), settings.secrets());
    } catch (IOException e) {
      throw route.explain(url, e, "An instance principal needs a way to it.");
    }
  }

  @Override
  public String cure() {
    return "Check that the instance's tenancy subscribes to the bucket's region.";
  }
}
