package dev.barge.testkit.objectstore;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** GetObject and HeadObject. */
final class Reads {
  private static final Pattern RANGE =
      Pattern.compile("bytes=(?:(?<first>\\d{1,18})-(?<last>\\d{1,18})?|-(?<suffix>\\d{1,18}))");

  private Reads() {}

  static Reply read(Call call) {
    S3Request request = call.request();
    StoredObject object = call.object(request.bucket(), request.key());
    object.attributes().encryption().checkAccess(request.headers());
    if (call.has("if-match") && !object.matches(call.header("if-match"))) {
      throw Refusal.preconditionFailed();
    }
    if (call.has("if-none-match") && object.matches(call.header("if-none-match"))) {
      return Reply.empty(304).with("etag", object.etag());
    }
    if (request.operation() == Operation.GET_OBJECT) {
      object.requireNotArchived();
      if (!object.content().isReadable()) {
        throw DiscardedContent.unreadable();
      }
    }
    Reply reply =
        call.has(Quirk.IGNORES_RANGE) ? null : range(object.content(), call.header("range"));
    if (reply == null) {
      reply = Reply.of(200, object.content());
      StoredChecksum checksum = object.checksum();
      if (checksum != null && call.header("x-amz-checksum-mode").equals("ENABLED")) {
        reply.with(checksum.headers());
      }
    }
    return reply
        .with(object.headers())
        .with(call.has(Quirk.UNNAMED) ? Map.of() : object.attributes().encodedMetadata())
        .with(Tagging.count(call, "x-amz-", object))
        .with("accept-ranges", "bytes");
  }

  /** Null if there is no range, or a malformed one, which S3 ignores. */
  private static @Nullable Reply range(Content content, String header) {
    Matcher range = RANGE.matcher(header);
    if (!range.matches()) {
      return null;
    }
    long size = content.length();
    long first =
        range.group("first") == null
            ? Math.max(0, size - Long.parseLong(range.group("suffix")))
            : Long.parseLong(range.group("first"));
    long askedLast =
        range.group("last") == null ? Long.MAX_VALUE : Long.parseLong(range.group("last"));
    if (askedLast < first) {
      return null;
    }
    if (first >= size) {
      throw new Refusal(416, "InvalidRange", "The requested range is not satisfiable");
    }
    long last = Math.min(askedLast, size - 1);
    return Reply.of(206, content.slice(first, last - first + 1))
        .with("content-range", "bytes " + first + "-" + last + "/" + size);
  }
}
