package dev.barge.testkit.objectstore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The documents of OCI's requests and replies. */
final class OciJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private OciJson() {}

  /** Refuses a document with a field that is not among the known ones. */
  static JsonNode parse(byte[] document, String... knownFields) {
    try {
      return withOnly(MAPPER.readTree(document), knownFields);
    } catch (IOException e) {
      throw invalid("The body is not JSON");
    }
  }

  static JsonNode withOnly(JsonNode object, String... knownFields) {
    if (!object.isObject()
        || !object.properties().stream()
            .allMatch(field -> List.of(knownFields).contains(field.getKey()))) {
      throw invalid("Expected an object with only " + List.of(knownFields));
    }
    return object;
  }

  static byte[] write(Object document) {
    try {
      return MAPPER.writeValueAsBytes(document);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Reply reply(int status, Object document) {
    return Reply.of(status, Content.of(write(document))).with("content-type", "application/json");
  }

  static Reply error(Refusal refusal) {
    String message = Objects.toString(refusal.getMessage()).replaceFirst("^\\w*: ", "");
    return reply(refusal.status, Map.of("code", refusal.code, "message", message));
  }

  static Refusal invalid(String reason) {
    return new Refusal(400, "InvalidParameter", reason);
  }
}
