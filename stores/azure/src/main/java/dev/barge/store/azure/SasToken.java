package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.objects.Request;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds a shared access signature to each request's query. */
final class SasToken implements Credentials {
  private final String query;
  private final String expiry;

  /** Takes the token, or a URL that ends in it. The source is the setting that errors name. */
  SasToken(String text, String source, Secrets secrets) throws StoreException {
    secrets.add(text);
    // A signature that was decoded on its way here may have a plus, and never a space.
    query = text.substring(text.indexOf('?') + 1).replace("+", "%2B");
    String signature = parameter("sig");
    if (signature.isEmpty() || !query.matches("(?:[\\w.~:/=&,*!$-]|%\\p{XDigit}{2})++")) {
      throw StoreException.invalid(
          source, "does not hold a SAS token, which is a URL query such as sv=...&sp=...&sig=....");
    }
    secrets.add(signature);
    secrets.add(URLDecoder.decode(signature, UTF_8));
    expiry = URLDecoder.decode(parameter("se"), UTF_8);
  }

  private String parameter(String name) {
    Matcher found = Pattern.compile("(?:^|&)" + name + "=([^&]*)").matcher(query);
    return found.find() ? found.group(1) : "";
  }

  @Override
  public String authorize(Request request, String path) {
    return request.target(path) + (request.query.isEmpty() ? "?" : "&") + query;
  }

  @Override
  public String sourceQuery() {
    return "?" + query;
  }

  /** An expiry is in UTC, to the day, minute or second, so it compares as text. */
  @Override
  public Refusal refused(Request request, ServerClock clock) {
    String now = Instant.ofEpochSecond(clock.nowSeconds()).toString();
    return !expiry.isEmpty() && expiry.replace("Z", "").compareTo(now) <= 0
        ? Refusal.EXPIRED
        : Refusal.WRONG;
  }
}
