package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON API's documents. */
final class GcsJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private GcsJson() {}

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  static JsonNode parse(byte[] document) {
    try {
      return MAPPER.readTree(document);
    } catch (IOException e) {
      throw new Refusal(400, "parseError", "Parse Error");
    }
  }

  static Reply reply(int status, JsonNode document) {
    return Reply.of(status, Content.of(document.toString().getBytes(UTF_8)))
        .with("content-type", "application/json; charset=UTF-8");
  }

  /** This API's reasons say little more than the status does. */
  static Reply error(Refusal refusal) {
    String reason =
        switch (refusal.status) {
          case 400 -> "invalid";
          case 401 -> "authError";
          case 403 -> "forbidden";
          case 404 -> "notFound";
          case 410 -> "gone";
          case 412 -> "conditionNotMet";
          case 429 -> "rateLimitExceeded";
          default -> "backendError";
        };
    String message = words(refusal);
    ObjectNode document = object();
    document
        .putObject("error")
        .put("code", refusal.status)
        .put("message", message)
        .putArray("errors")
        .addObject()
        .put("domain", "global")
        .put("reason", reason)
        .put("message", message);
    return reply(refusal.status, document);
  }

  /** The refusal's message without its code. */
  static String words(Refusal refusal) {
    return String.valueOf(refusal.getMessage()).substring(refusal.code.length() + 2);
  }

  /** Applies a selector such as "kind,items(name,size)". An empty one selects all. */
  static JsonNode select(JsonNode document, String selector) {
    if (selector.isEmpty()) {
      return document;
    }
    if (document.isArray()) {
      ArrayNode items = MAPPER.createArrayNode();
      document.forEach(item -> items.add(select(item, selector)));
      return items;
    }
    ObjectNode selected = object();
    Matcher field = Pattern.compile("(\\w+)(?:\\(([^()]*)\\))?(?:,|$)").matcher(selector);
    for (int at = 0; at < selector.length(); at = field.end()) {
      if (!field.region(at, selector.length()).lookingAt()) {
        throw Refusal.invalidArgument("Invalid field selection " + selector);
      }
      JsonNode value = document.get(field.group(1));
      if (value != null) {
        selected.set(field.group(1), select(value, Objects.toString(field.group(2), "")));
      }
    }
    return selected;
  }
}
