package dev.barge.cli.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed JSON object. A field that is absent or of another type is an {@link IOException}. */
final class JsonFields {
  static final JsonFactory FACTORY = new JsonFactory();

  private final Map<String, Object> values = new HashMap<>();

  static JsonFields parse(String text) throws IOException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("it holds no JSON object");
      }
      return new JsonFields(parser);
    }
  }

  private JsonFields(JsonParser parser) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() != JsonToken.VALUE_NULL) {
        values.put(name, value(parser));
      }
    }
  }

  private static Object value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> new JsonFields(parser);
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(parser));
        }
        yield items;
      }
      case VALUE_NUMBER_INT -> parser.getLongValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      default -> parser.getText();
    };
  }

  Set<String> names() {
    return values.keySet();
  }

  String text(String name) throws IOException {
    return as(String.class, name, values.get(name));
  }

  @Nullable String optionalText(String name) throws IOException {
    return values.containsKey(name) ? text(name) : null;
  }

  long number(String name) throws IOException {
    return as(Long.class, name, values.get(name));
  }

  boolean flag(String name) throws IOException {
    return as(Boolean.class, name, values.get(name));
  }

  JsonFields object(String name) throws IOException {
    return as(JsonFields.class, name, values.get(name));
  }

  /** An array of arrays, each of {@code width} numbers. There is at least one. */
  List<long[]> table(String name, int width) throws IOException {
    List<long[]> rows = new ArrayList<>();
    for (Object item : as(List.class, name, values.get(name))) {
      List<?> cells = as(List.class, name, item);
      long[] row = new long[width];
      for (int i = 0; i < width; i++) {
        row[i] = as(Long.class, name, i < cells.size() ? cells.get(i) : null);
      }
      rows.add(row);
    }
    if (rows.isEmpty()) {
      throw new IOException("\"" + name + "\" is empty");
    }
    return rows;
  }

  /** The constant that has this label. */
  static <E extends Enum<E>> E constant(Class<E> type, String label) throws IOException {
    try {
      return Enum.valueOf(type, label.toUpperCase(Locale.ROOT).replace('-', '_'));
    } catch (IllegalArgumentException e) {
      throw new IOException("\"" + label + "\" is unknown", e);
    }
  }

  private static <T> T as(Class<T> type, String name, @Nullable Object value) throws IOException {
    if (value == null || !type.isInstance(value)) {
      throw new IOException("\"" + name + "\" is missing or malformed");
    }
    return type.cast(value);
  }
}
