package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Body;
import dev.barge.http.objects.Request;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs requests with an account's key. */
final class SharedKey implements Credentials {
  private static final String HMAC = "HmacSHA256";
  private static final long MAX_SKEW_SECONDS = 15 * 60;

  private static final List<String> SIGNED_HEADERS =
      List.of(
          "content-encoding",
          "content-language",
          "content-length",
          "content-md5",
          "content-type",
          "date",
          "if-modified-since",
          "if-match",
          "if-none-match",
          "if-unmodified-since",
          "range");

  /** The service sorts as .NET does, with an underscore before the digits. */
  private static final Comparator<String> HEADER_ORDER =
      Comparator.comparing(name -> name.replace('_', ' '));

  private final String account;
  private final Mac keyed;

  /** The source is the setting that errors name. */
  SharedKey(String account, String key, String source, Secrets secrets) throws StoreException {
    secrets.add(key);
    this.account = account;
    try {
      keyed = Mac.getInstance(HMAC);
      keyed.init(new SecretKeySpec(Base64.getDecoder().decode(key), HMAC));
    } catch (IllegalArgumentException e) {
      throw StoreException.invalid(source, "does not hold an account key, which is in base64.");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + HMAC, e);
    }
  }

  @Override
  public String authorize(Request request, String path) {
    byte[] text = stringToSign(request, path).getBytes(UTF_8);
    byte[] signature;
    synchronized (keyed) {
      signature = keyed.doFinal(text);
    }
    request.header(
        "authorization",
        "SharedKey " + account + ":" + Base64.getEncoder().encodeToString(signature));
    return request.target(path);
  }

  private String stringToSign(Request request, String path) {
    StringBuilder text = new StringBuilder(request.method).append('\n');
    Body body = request.body;
    for (String name : SIGNED_HEADERS) {
      if (!name.equals("content-length")) {
        text.append(request.headers.getOrDefault(name, ""));
      } else if (body != null && body.length() > 0) {
        text.append(body.length());
      }
      text.append('\n');
    }
    List<String> names = new ArrayList<>(request.headers.keySet());
    names.removeIf(name -> !name.startsWith("x-ms-"));
    names.sort(HEADER_ORDER);
    for (String name : names) {
      text.append(name).append(':').append(request.headers.get(name)).append('\n');
    }
    text.append('/').append(account).append(path);
    request.query.forEach(
        (name, value) ->
            text.append('\n').append(name.toLowerCase(Locale.ROOT)).append(':').append(value));
    return text.toString();
  }

  @Override
  public Refusal refused(Request request, ServerClock clock) {
    return Math.abs(clock.aheadSeconds()) > MAX_SKEW_SECONDS ? Refusal.CLOCK_SKEW : Refusal.WRONG;
  }
}
