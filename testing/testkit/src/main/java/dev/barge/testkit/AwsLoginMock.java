package dev.barge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.net.Socket;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * STS and the portal of IAM Identity Center. They check nothing, and give keys that show how they
 * were asked for: the id has the role and who assumed it, and the token the request's fields.
 */
public final class AwsLoginMock implements AutoCloseable {
  private static final Pattern SIGNER = Pattern.compile("Credential=([^/]+)");

  private final LoopbackServer server =
      LoopbackServer.start("aws-logins", (owner, socket) -> serve(socket));

  private AwsLoginMock() {}

  public static AwsLoginMock start() {
    return new AwsLoginMock();
  }

  /** What leads every service that gives keys here. */
  public Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    for (String service : new String[] {"STS", "SSO", "SSO_OIDC", "SIGNIN"}) {
      variables.put("AWS_ENDPOINT_URL_" + service, server.endpoint().toString());
    }
    return variables;
  }

  private static void serve(Socket socket) throws IOException {
    var client = new HttpConnection(socket);
    for (RequestHead head = client.nextRequest(); head != null; head = client.nextRequest()) {
      String body = new String(client.body().readAllBytes(), UTF_8);
      if (head.target().startsWith("/federation/credentials?")) {
        client.reply(200, Map.of(), portalKeys(head));
      } else if (body.contains("Action=AssumeRole")) {
        client.reply(200, Map.of(), roleKeys(head, fields(body)));
      } else {
        client.reply(400, Map.of(), "");
      }
    }
  }

  private static String portalKeys(RequestHead head) {
    Map<String, String> query = fields(head.target().split("\\?", 2)[1]);
    return """
        {"roleCredentials": {"accessKeyId": "%1$s", "secretAccessKey": "of-%1$s",
         "sessionToken": "%2$s", "expiration": %3$d}}
        """
        .formatted(
            query.get("role_name") + "-in-" + query.get("account_id"),
            head.header("x-amz-sso_bearer_token"),
            expiry().toEpochMilli());
  }

  private static String roleKeys(RequestHead head, Map<String, String> form) {
    Matcher signer = SIGNER.matcher(head.header("authorization"));
    String role = form.getOrDefault("RoleArn", "").replaceFirst(".*/", "");
    // Each client makes up a name of its own, unless it is given one.
    form.computeIfPresent("RoleSessionName", (key, name) -> name.startsWith("given") ? name : null);
    return """
        <%1$sResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><%1$sResult><Credentials>
        <AccessKeyId>%2$s</AccessKeyId><SecretAccessKey>of-%2$s</SecretAccessKey>
        <SessionToken>%3$s</SessionToken><Expiration>%4$s</Expiration></Credentials>
        <AssumedRoleUser><Arn>arn:aws:sts::123456789012:assumed-role/r/s</Arn></AssumedRoleUser>
        </%1$sResult></%1$sResponse>
        """
        .formatted(
            form.get("Action"),
            signer.find() ? role + "-by-" + signer.group(1) : role,
            form,
            expiry());
  }

  private static Instant expiry() {
    return Instant.now().plus(Duration.ofHours(1)).truncatedTo(ChronoUnit.SECONDS);
  }

  private static Map<String, String> fields(String form) {
    Map<String, String> fields = new TreeMap<>();
    for (String field : form.split("&", -1)) {
      String[] pair = field.split("=", 2);
      fields.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
    }
    return fields;
  }

  @Override
  public void close() {
    server.close();
  }
}
