package dev.barge.testkit.objectstore;

import org.jspecify.annotations.Nullable;

/** A listing's {@code encoding-type}, which is {@code url} or absent. */
record NameEncoding(@Nullable String type) {
  static NameEncoding of(S3Request request) {
    String type = request.query().get("encoding-type");
    if (type != null && !type.equals("url")) {
      throw Refusal.invalidArgument("Invalid Encoding Method specified in Request");
    }
    return new NameEncoding(type);
  }

  @Nullable String encode(@Nullable String name) {
    return type == null || name == null ? name : UriCoding.forListing(name);
  }
}
