package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Google's OAuth server, a VM's metadata server, and the service that impersonates accounts. */
final class GcsTokenService {
  static final String TOKEN_PATH = "/token";

  private static final String METADATA_PATH =
      "/computeMetadata/v1/instance/service-accounts/default/token";
  private static final Pattern IMPERSONATION_PATH =
      Pattern.compile("/v1/projects/-/serviceAccounts/([^/]+):generateAccessToken");
  private static final Pattern STORAGE_SCOPE =
      Pattern.compile("https://www\\.googleapis\\.com/auth/(cloud-platform|devstorage\\.\\w+)");
  private static final long MAX_SECONDS = 3600;
  private static final long SKEW_SECONDS = 300;

  private GcsTokenService() {}

  static boolean serves(String path) {
    return path.equals(TOKEN_PATH)
        || path.equals(METADATA_PATH)
        || IMPERSONATION_PATH.matcher(path).matches();
  }

  static Reply answer(GcsAccounts accounts, RequestHead head, InputStream body) throws IOException {
    String path = head.target().split("\\?", 2)[0];
    Matcher impersonation = IMPERSONATION_PATH.matcher(path);
    try {
      if (impersonation.matches()) {
        return impersonate(accounts, head, UriCoding.decode(impersonation.group(1)), body);
      }
      if (path.equals(METADATA_PATH)) {
        return head.method().equals("GET") && head.header("metadata-flavor").equals("Google")
            ? token(accounts, GcsAccounts.MACHINE).with("metadata-flavor", "Google")
            : Reply.empty(403);
      }
    } catch (Refusal refusal) {
      return GcsJson.error(refusal);
    }
    try {
      if (!head.method().equals("POST")
          || !head.header("content-type").startsWith("application/x-www-form-urlencoded")) {
        throw new Refusal(400, "invalid_request", "A form must be posted.");
      }
      return token(
          accounts,
          grantee(accounts, UriCoding.decodeForm(new String(body.readAllBytes(), UTF_8))));
    } catch (Refusal refusal) {
      return GcsJson.reply(
          refusal.status,
          GcsJson.object()
              .put("error", refusal.code)
              .put("error_description", GcsJson.words(refusal)));
    }
  }

  private static String grantee(GcsAccounts accounts, Map<String, String> form) {
    String account =
        switch (form.getOrDefault("grant_type", "")) {
          case "urn:ietf:params:oauth:grant-type:jwt-bearer" ->
              signer(accounts, form.getOrDefault("assertion", ""));
          case "urn:ietf:params:oauth:grant-type:token-exchange" ->
              accounts.workload(form.getOrDefault("subject_token", ""));
          case "refresh_token" ->
              accounts.user(
                  form.getOrDefault("client_id", ""),
                  form.getOrDefault("client_secret", ""),
                  form.getOrDefault("refresh_token", ""));
          default -> throw new Refusal(400, "unsupported_grant_type", "Invalid grant_type.");
        };
    if (account == null) {
      throw invalidGrant("Token has been expired or revoked.");
    }
    return account;
  }

  /** The service account that has signed a sound JWT. */
  private static String signer(GcsAccounts accounts, String jwt) {
    if (!jwt.matches("[\\w-]+\\.[\\w-]+\\.[\\w-]+")) {
      throw invalidGrant("Invalid JWT.");
    }
    String[] pieces = jwt.split("\\.", 3);
    JsonNode header = GcsJson.parse(Base64.getUrlDecoder().decode(pieces[0]));
    JsonNode claims = GcsJson.parse(Base64.getUrlDecoder().decode(pieces[1]));
    GcsServiceKey key = accounts.key(claims.path("iss").asText());
    if (key == null) {
      throw invalidGrant("Invalid grant: account not found");
    }
    if (!header.path("alg").asText().equals("RS256")
        || !isSigned(pieces[0] + "." + pieces[1], pieces[2], key.pair().getPublic())) {
      throw invalidGrant("Invalid JWT Signature.");
    }
    long now = Instant.now().getEpochSecond();
    long issued = claims.path("iat").asLong();
    long expires = claims.path("exp").asLong();
    if (issued > now + SKEW_SECONDS || expires < now || expires - issued > MAX_SECONDS) {
      throw invalidGrant("Invalid JWT: Token must be short-lived and in a reasonable timeframe.");
    }
    if (!claims.path("aud").asText().equals("https://oauth2.googleapis.com/token")) {
      throw invalidGrant("Invalid JWT: Failed audience check.");
    }
    if (!STORAGE_SCOPE.matcher(claims.path("scope").asText()).find()) {
      throw new Refusal(400, "invalid_scope", "Invalid OAuth scope.");
    }
    return key.email();
  }

  private static boolean isSigned(String text, String signature, PublicKey key) {
    try {
      var rsa = java.security.Signature.getInstance("SHA256withRSA");
      rsa.initVerify(key);
      rsa.update(text.getBytes(UTF_8));
      return rsa.verify(Base64.getUrlDecoder().decode(signature));
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static Refusal invalidGrant(String reason) {
    return new Refusal(400, "invalid_grant", reason);
  }

  private static Reply token(GcsAccounts accounts, String account) {
    return GcsJson.reply(
        200,
        GcsJson.object()
            .put("access_token", accounts.issue(account))
            .put("expires_in", accounts.lifetime().toSeconds())
            .put("issued_token_type", "urn:ietf:params:oauth:token-type:access_token")
            .put("token_type", "Bearer"));
  }

  private static Reply impersonate(
      GcsAccounts accounts, RequestHead head, String account, InputStream body) throws IOException {
    if (!accounts.mayImpersonate(accounts.bearer(head.header("authorization")), account)) {
      throw Refusal.accessDenied("Permission 'iam.serviceAccounts.getAccessToken' denied.");
    }
    if (!STORAGE_SCOPE
        .matcher(GcsJson.parse(body.readAllBytes()).path("scope").toString())
        .find()) {
      throw Refusal.invalidArgument("Scope required.");
    }
    Instant expires = Instant.now().plus(accounts.lifetime()).truncatedTo(ChronoUnit.SECONDS);
    return GcsJson.reply(
        200,
        GcsJson.object()
            .put("accessToken", accounts.issue(account))
            .put("expireTime", expires.toString()));
  }
}
