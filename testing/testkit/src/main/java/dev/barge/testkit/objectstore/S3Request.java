package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.RequestHead;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A request as it arrived, before any check. Whatever it lacks is an empty string.
 *
 * @param headers by lower-case name
 * @param bodyLength as declared, without any {@code aws-chunked} framing
 */
public record S3Request(
    Operation operation,
    String bucket,
    String key,
    Map<String, String> query,
    Map<String, String> headers,
    long bodyLength,
    String accessKeyId) {
  private static final Pattern ACCESS_KEY_ID = Pattern.compile("Credential=([^/]*)/");

  static S3Request parse(RequestHead head) {
    String[] target = head.target().split("\\?", 2);
    if (!target[0].startsWith("/")) {
      throw new Refusal(400, "InvalidURI", "Couldn't parse the specified URI");
    }
    String[] path = UriCoding.decode(target[0].substring(1)).split("/", 2);
    String key = path.length == 2 ? path[1] : "";
    Map<String, String> query = UriCoding.decodeForm(target.length == 2 ? target[1] : "");
    String decodedLength = head.header("x-amz-decoded-content-length");
    Matcher keyId = ACCESS_KEY_ID.matcher(head.header("authorization"));
    return new S3Request(
        Operation.of(head, path[0], key, query),
        path[0],
        key,
        query,
        head.headers(),
        decodedLength.matches("\\d{1,18}") ? Long.parseLong(decodedLength) : head.contentLength(),
        keyId.find() ? keyId.group(1) : "");
  }

  public String header(String name) {
    return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
  }

  public String parameter(String name) {
    return query.getOrDefault(name, "");
  }

  int number(String parameterName, int fallback) {
    String text = query.get(parameterName);
    if (text != null && !text.matches("\\d{1,9}")) {
      throw Refusal.invalidArgument(parameterName + " must be an integer that is not negative");
    }
    return text == null ? fallback : Integer.parseInt(text);
  }
}
