package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** STS AssumeRole. Any well-formed role exists, and its keys may do everything. */
final class TokenService {
  private TokenService() {}

  static Reply answer(
      Accounts accounts, HttpConnection connection, RequestHead head, S3Request request)
      throws IOException {
    byte[] body = connection.body().readAllBytes();
    try {
      if (head.header("authorization").isEmpty()) {
        throw new Refusal(
            403, "MissingAuthenticationToken", "Request is missing Authentication Token");
      }
      Signature.verify(head, request, accounts, "sts", Hashes.sha256Hex(body));
      accounts.require(request, Action.ASSUME_ROLE);
      return assumeRole(accounts, UriCoding.decodeForm(new String(body, UTF_8)));
    } catch (Refusal refusal) {
      return Reply.xml(refusal.status, new Xml("ErrorResponse").add(refusal.toXml()).toString());
    }
  }

  private static Reply assumeRole(Accounts accounts, Map<String, String> form) {
    if (!"AssumeRole".equals(form.get("Action"))) {
      throw new Refusal(400, "InvalidAction", "The fake implements only AssumeRole");
    }
    String role = form.getOrDefault("RoleArn", "");
    String name = form.getOrDefault("RoleSessionName", "");
    String secondsText = form.getOrDefault("DurationSeconds", "3600");
    int seconds = secondsText.matches("\\d{1,5}") ? Integer.parseInt(secondsText) : 0;
    validate(role.startsWith("arn:") && role.length() >= 20, "RoleArn");
    validate(name.matches("[\\w+=,.@-]{2,64}"), "RoleSessionName");
    validate(seconds >= 900 && seconds <= 43_200, "DurationSeconds");
    AccessKey key = accounts.assumeRole(form);
    Xml credentials =
        new Xml("Credentials")
            .add("AccessKeyId", key.id())
            .add("SecretAccessKey", key.secret())
            .add("SessionToken", key.sessionToken())
            .add(
                "Expiration",
                Instant.now().plus(accounts.roleLifetime(Duration.ofSeconds(seconds))));
    Xml user =
        new Xml("AssumedRoleUser")
            .add(
                "Arn",
                role.replace(":iam:", ":sts:").replace(":role/", ":assumed-role/") + "/" + name)
            .add("AssumedRoleId", key.id() + ":" + name);
    return Reply.ok(
        new Xml("AssumeRoleResponse").add(new Xml("AssumeRoleResult").add(credentials).add(user)));
  }

  private static void validate(boolean valid, String field) {
    if (!valid) {
      throw new Refusal(
          400, "ValidationError", "The value of " + field + " failed to satisfy its constraint");
    }
  }
}
