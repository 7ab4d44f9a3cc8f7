package dev.barge.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object in a JSON reply. A field of the wrong type counts as absent. */
public final class Json {
  private final Map<?, ?> fields;

  /** It leaves out the parser's message, which quotes the document and so maybe a secret. */
  public static final class Malformed extends IOException {
    private static final long serialVersionUID = 1;

    private final int line;

    private Malformed(IOException error) {
      super("The reply is not the store's JSON; check the endpoint");
      line =
          error instanceof JsonProcessingException json && json.getLocation() != null
              ? json.getLocation().getLineNr()
              : 1;
    }

    public int line() {
      return line;
    }
  }

  private Json(@Nullable Object value) {
    this.fields = value instanceof Map<?, ?> map ? map : Map.of();
  }

  public static Json parse(byte[] document) throws IOException {
    try {
      return new Json(JSON.std.mapFrom(document));
    } catch (IOException e) {
      throw new Malformed(e);
    }
  }

  /** An empty object if the body is no JSON, as in a reply to HEAD or from a proxy. */
  public static Json parseError(byte[] body) {
    try {
      return parse(body);
    } catch (IOException e) {
      return new Json(null);
    }
  }

  /** The objects of a reply that is an array. */
  public static List<Json> parseArray(byte[] document) throws IOException {
    try {
      List<Object> items = JSON.std.listFrom(document);
      return items == null ? List.of() : items.stream().map(Json::new).toList();
    } catch (IOException e) {
      throw new Malformed(e);
    }
  }

  /** Writes maps, lists, text, numbers and booleans. */
  public static byte[] write(Map<String, ?> document) {
    try {
      return JSON.std.asBytes(document);
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  /** A text, number or boolean, as text. */
  public @Nullable String text(String field) {
    Object value = fields.get(field);
    return value == null || value instanceof Map || value instanceof List ? null : value.toString();
  }

  public String textOrEmpty(String field) {
    return Objects.requireNonNullElse(text(field), "");
  }

  public boolean has(String field) {
    return fields.get(field) != null;
  }

  public String required(String field) throws IOException {
    String found = text(field);
    if (found == null) {
      throw new IOException("The reply has no " + field);
    }
    return found;
  }

  /** Fails if a field is there with another type, and so must not count as absent. */
  public void requireType(Class<?> type, String... names) throws IOException {
    for (String field : names) {
      if (has(field) && !type.isInstance(fields.get(field))) {
        throw new IOException("The reply's " + field + " is of the wrong type");
      }
    }
  }

  /** Empty if absent. */
  public Json object(String field) {
    return new Json(fields.get(field));
  }

  public List<Json> objects(String field) {
    return list(field).stream().map(Json::new).toList();
  }

  public List<String> texts(String field) {
    return list(field).stream().map(String::valueOf).toList();
  }

  private List<?> list(String field) {
    return fields.get(field) instanceof List<?> list ? list : List.of();
  }

  /** Every field that has a {@link #text}. */
  public Map<String, String> textFields() {
    Map<String, String> all = new HashMap<>();
    for (Object name : fields.keySet()) {
      String value = text(name.toString());
      if (value != null) {
        all.put(name.toString(), value);
      }
    }
    return all;
  }
}
