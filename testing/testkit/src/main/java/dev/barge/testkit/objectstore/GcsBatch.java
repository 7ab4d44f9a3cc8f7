package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A batch of deletes. Each is authorized alone, by its own header or else the batch's. */
final class GcsBatch {
  private static final int MAX_CALLS = 100;
  private static final Pattern DELETE =
      Pattern.compile("DELETE (?:https?://[^/]+)?(/\\S+) HTTP/1\\.1\r\n");

  private GcsBatch() {}

  static Reply answer(GcsCall call, GcsDialect dialect) throws IOException {
    byte[] body = call.body();
    List<GcsMime> parts = GcsMime.split(call.request(), "mixed", body);
    if (parts.isEmpty() || parts.size() > MAX_CALLS) {
      throw Refusal.invalidArgument("A batch holds 1 to " + MAX_CALLS + " calls.");
    }
    String boundary = "batch_" + Hashes.hex(Hashes.random(8));
    StringBuilder answers = new StringBuilder();
    for (GcsMime part : parts) {
      String text = new String(part.bytesIn(body), UTF_8);
      Matcher line = DELETE.matcher(text);
      if (!part.header("content-type").startsWith("application/http") || !line.lookingAt()) {
        throw Refusal.invalidArgument("The fake takes only deletes in a batch.");
      }
      String own = GcsMime.header(text, "authorization");
      Map<String, String> headers =
          Map.of("authorization", own.isEmpty() ? call.request().header("authorization") : own);
      S3Request one = dialect.parse(new RequestHead("DELETE", line.group(1), headers));
      Reply reply = delete(call, dialect.accounts(), one);
      for (String answer :
          List.of(
              "--" + boundary,
              "Content-Type: application/http",
              "Content-ID: <response-" + part.header("content-id").replaceAll("[<>]", "") + ">",
              "",
              "HTTP/1.1 " + reply.status() + " Status",
              "Content-Length: " + reply.body().length(),
              "",
              new String(reply.body().toBytes(), UTF_8))) {
        answers.append(answer).append("\r\n");
      }
    }
    answers.append("--").append(boundary).append("--\r\n");
    return Reply.of(200, Content.of(answers.toString().getBytes(UTF_8)))
        .with("content-type", "multipart/mixed; boundary=" + boundary);
  }

  private static Reply delete(GcsCall batch, GcsAccounts accounts, S3Request one) {
    try {
      accounts.authorize(one.header("authorization"), one.operation());
      if (batch.fault() instanceof Fault.ErrorForKeys error && error.keys().test(one.key())) {
        throw Refusal.accessDenied("Injected fault");
      }
      return GcsWrites.delete(
          new GcsCall(batch.server(), batch.objects(), batch.connection(), one, true, null));
    } catch (Refusal refusal) {
      return GcsJson.error(refusal);
    }
  }
}
