package dev.barge.testkit.objectstore;

import java.util.Map;

/** Objects' tags, as S3, OSS and COS have them. The prefix is that of the service's headers. */
final class Tagging {
  private static final int MAX_TAGS = 10;

  private Tagging() {}

  static Map<String, String> parse(String header) {
    Map<String, String> tags = UriCoding.decodeForm(header);
    if (tags.size() > MAX_TAGS || !header.matches("[!-~]*")) {
      throw new Refusal(
          400, "InvalidTag", "An object has up to 10 tags, which must be URL-encoded");
    }
    return tags;
  }

  static void requireRight(Call call, String prefix) {
    if (call.has(prefix + "tagging")) {
      call.server().accounts.require(call.request(), Action.PUT_OBJECT_TAGGING);
    }
  }

  /**
   * A copy has its source's tags, whatever becomes of the metadata, unless it is told otherwise.
   */
  static Attributes ofCopy(
      Call call, String prefix, String replace, Attributes given, StoredObject source) {
    String directive = call.header(prefix + "tagging-directive");
    if (directive.equals(replace)) {
      return given;
    }
    if (!directive.isEmpty() && !directive.equalsIgnoreCase("copy")) {
      throw Refusal.invalidArgument("Unknown tagging directive");
    }
    Map<String, String> tags = source.attributes().tags();
    if (!tags.isEmpty()) {
      call.server().accounts.require(call.request(), Action.GET_OBJECT_TAGGING);
      call.server().accounts.require(call.request(), Action.PUT_OBJECT_TAGGING);
    }
    return given.tagged(tags);
  }

  /** The header that counts them, for those who may read them. */
  static Map<String, String> count(Call call, String prefix, StoredObject object) {
    int count = object.attributes().tags().size();
    return count > 0 && call.server().accounts.allows(call.request(), Action.GET_OBJECT_TAGGING)
        ? Map.of(prefix + "tagging-count", Integer.toString(count))
        : Map.of();
  }

  static Reply read(Call call) {
    Xml set = new Xml("TagSet");
    call.object(call.request().bucket(), call.request().key())
        .attributes()
        .tags()
        .forEach((key, value) -> set.add(new Xml("Tag").add("Key", key).add("Value", value)));
    return Reply.ok(new Xml("Tagging").add(set));
  }
}
