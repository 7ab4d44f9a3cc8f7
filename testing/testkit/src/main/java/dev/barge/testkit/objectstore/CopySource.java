package dev.barge.testkit.objectstore;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The object that a server-side copy reads, once the request has proved it may. */
record CopySource(String bucket, String key, StoredObject object) {
  private static final Pattern LOCATION = Pattern.compile("/?([^/]+)/(.+)", Pattern.DOTALL);
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,18})-(\\d{1,18})");

  static CopySource of(Call call) {
    String header = call.header("x-amz-copy-source");
    Matcher location = LOCATION.matcher(UriCoding.decode(header));
    // A bare question mark starts a version id, and the fake has no versions.
    if (!location.matches() || header.contains("?") || header.chars().anyMatch(c -> c > '~')) {
      throw Refusal.invalidArgument("Copy Source must be the URL-encoded source bucket and key");
    }
    call.server().accounts.require(call.request(), Action.GET_OBJECT);
    StoredObject object = call.object(location.group(1), location.group(2));
    object.attributes().encryption().checkKey(call.request().headers(), Encryption.SOURCE_CUSTOMER);
    String ifMatch = call.header("x-amz-copy-source-if-match");
    String ifNoneMatch = call.header("x-amz-copy-source-if-none-match");
    if ((!ifMatch.isEmpty() && !object.matches(ifMatch)) || object.matches(ifNoneMatch)) {
      throw Refusal.preconditionFailed();
    }
    object.requireNotArchived();
    return new CopySource(location.group(1), location.group(2), object);
  }

  /** The bytes of a range, or all of them if it is empty, within the limit for one copy. */
  Content content(String rangeHeader) {
    Content content = rangeHeader.isEmpty() ? object.content() : slice(rangeHeader);
    if (content.length() > ReceivedBody.MAX_BYTES) {
      throw Refusal.invalidRequest(
          "The specified copy source is larger than the maximum allowable size for a copy source: "
              + ReceivedBody.MAX_BYTES);
    }
    return content;
  }

  private Content slice(String rangeHeader) {
    Matcher range = RANGE.matcher(rangeHeader);
    if (!range.matches()) {
      throw Refusal.invalidArgument(
          "The x-amz-copy-source-range value must be of the form bytes=first-last");
    }
    long first = Long.parseLong(range.group(1));
    long last = Long.parseLong(range.group(2));
    if (first > last || last >= object.content().length()) {
      throw Refusal.invalidArgument(
          "Range specified is not valid for source object of size: " + object.content().length());
    }
    return object.content().slice(first, last - first + 1);
  }
}
