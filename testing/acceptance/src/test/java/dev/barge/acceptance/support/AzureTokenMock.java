package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.acceptance.support.AzureProxy.Call;
import dev.barge.acceptance.support.AzureProxy.Reply;
import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.LoopbackServer;
import dev.barge.testkit.net.RequestHead;
import dev.barge.testkit.site.AzureSite;
import java.io.IOException;
import java.net.Socket;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Entra ID and a machine's metadata service on loopback, and a rule that takes only their tokens.
 */
public final class AzureTokenMock implements AzureProxy.Rule, AutoCloseable {
  public static final String CLIENT = "client-1";
  private static final String RESOURCE = "https://storage.azure.com/";

  public final String secret = "s/" + UUID.randomUUID() + "+&=~";
  public final List<String> issued = new CopyOnWriteArrayList<>();
  public final AtomicInteger asked = new AtomicInteger();
  public volatile int lifeSeconds = 3600;

  /** The metadata service hands out a cached token with the life that it had when it was new. */
  public volatile int ageSeconds;

  public volatile String assertion = UUID.randomUUID().toString();

  private final Set<String> valid = ConcurrentHashMap.newKeySet();
  private final String sas;
  private final LoopbackServer server = LoopbackServer.start("entra", (s, socket) -> serve(socket));

  public AzureTokenMock(AzureSite site) {
    this.sas = site.sas("racwdl", Duration.ofHours(1));
  }

  public String url(String path) {
    return server.endpoint() + path;
  }

  public void expireAll() {
    valid.clear();
  }

  @Override
  public Reply answer(Call call, AzureProxy.Server next) throws IOException, InterruptedException {
    return valid.contains(call.headers.getOrDefault("authorization", ""))
        ? next.answer(call.authorizedBy(sas))
        : Reply.error(401, "InvalidAuthenticationInfo");
  }

  private void serve(Socket socket) throws IOException {
    HttpConnection connection = new HttpConnection(socket);
    for (RequestHead head = connection.nextRequest();
        head != null;
        head = connection.nextRequest()) {
      asked.incrementAndGet();
      String form = new String(connection.body().readAllBytes(), UTF_8);
      if (!isGood(head, form)) {
        connection.reply(
            401,
            Map.of(),
            "{\"error_description\":\"AADSTS7000215: Invalid client secret.\\r\\nTrace ID: 1\"}");
        continue;
      }
      String token = "token-" + UUID.randomUUID();
      issued.add(token);
      valid.add("Bearer " + token);
      // Only the newer endpoint gives the life as a number.
      String life = head.target().contains("/v2.0/") ? "" + lifeSeconds : "\"" + lifeSeconds + "\"";
      long end = Instant.now().getEpochSecond() + lifeSeconds - ageSeconds;
      String endField = head.target().contains("/v2.0/") ? "" : ",\"expires_on\":\"" + end + "\"";
      connection.reply(
          200,
          Map.of(),
          "{\"access_token\":\"" + token + "\",\"expires_in\":" + life + endField + "}");
    }
  }

  private boolean isGood(RequestHead head, String form) {
    String[] target = head.target().split("\\?", 2);
    Map<String, String> fields = new HashMap<>();
    for (String field : (target.length == 2 ? target[1] : form).split("&", -1)) {
      String[] pair = field.split("=", 2);
      fields.put(pair[0], URLDecoder.decode(pair[1], UTF_8));
    }
    boolean proven =
        head.method().equals("POST")
            && head.header("content-type").equals("application/x-www-form-urlencoded")
            && "client_credentials".equals(fields.get("grant_type"))
            && (secret.equals(fields.get("client_secret"))
                || assertion.equals(fields.get("client_assertion")));
    return CLIENT.equals(fields.get("client_id"))
        && switch (target[0]) {
          case "/tenant/oauth2/token" -> proven && RESOURCE.equals(fields.get("resource"));
          case "/tenant/oauth2/v2.0/token" ->
              proven && List.of(RESOURCE + ".default").equals(resourceScopes(fields));
          case "/metadata/identity/oauth2/token" ->
              head.header("metadata").equals("true")
                  && fields.containsKey("api-version")
                  && RESOURCE.equals(fields.get("resource"));
          default -> false;
        };
  }

  /** Entra ID passes over OpenID's own scopes, which MSAL4J adds to every request. */
  private static List<String> resourceScopes(Map<String, String> fields) {
    return Stream.of(fields.getOrDefault("scope", "").split(" ", -1))
        .filter(scope -> !scope.matches("openid|profile|offline_access"))
        .toList();
  }

  @Override
  public void close() {
    server.close();
  }
}
