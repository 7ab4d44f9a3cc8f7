package dev.barge.history.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object, with its fields in order. Reading a field that is absent or of another type fails.
 * Nothing is bound to beans, since their reflection would slow the start of every job.
 */
public final class JsonObject {
  private static final JSON JACKSON =
      JSON.std
          .with(JSON.Feature.WRITE_NULL_PROPERTIES)
          .without(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS);

  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  public static JsonObject parse(String text) throws IOException {
    try (JsonParser parser = JACKSON.createParser(text)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("it holds no JSON object");
      }
      JsonObject object = new JsonObject();
      object.fields.putAll(JACKSON.mapFrom(parser));
      // Files that were joined without a line break would lose a row unseen.
      if (parser.nextToken() != null) {
        throw new IOException("something follows its object");
      }
      return object;
    }
  }

  public JsonObject put(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  public JsonObject putUnlessNull(String name, @Nullable Object value) {
    return value == null ? this : put(name, value);
  }

  public JsonObject putAll(JsonObject other) {
    fields.putAll(other.fields);
    return this;
  }

  public JsonObject putCounts(String name, Map<? extends Enum<?>, Long> counts) {
    Map<String, Long> byLabel = new LinkedHashMap<>();
    for (Map.Entry<? extends Enum<?>, Long> count : counts.entrySet()) {
      byLabel.put(label(count.getKey()), count.getValue());
    }
    return put(name, byLabel);
  }

  public void writeLine(OutputStream out) throws IOException {
    out.write(JACKSON.asBytes(fields));
    out.write('\n');
  }

  @Override
  public String toString() {
    try {
      return JACKSON.asString(fields);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String text(String name) throws IOException {
    return as(String.class, name, fields.get(name));
  }

  public @Nullable String optionalText(String name) throws IOException {
    return fields.get(name) == null ? null : text(name);
  }

  public long number(String name) throws IOException {
    return asLong(name, fields.get(name));
  }

  public boolean flag(String name) throws IOException {
    return as(Boolean.class, name, fields.get(name));
  }

  public <E extends Enum<E>> E constant(String name, Class<E> type) throws IOException {
    return labelled(type, text(name));
  }

  public <E extends Enum<E>> Map<E, Long> counts(String name, Class<E> type) throws IOException {
    Map<?, ?> byLabel = as(Map.class, name, fields.get(name));
    Map<E, Long> counts = new EnumMap<>(type);
    for (Map.Entry<?, ?> count : byLabel.entrySet()) {
      String label = count.getKey().toString();
      counts.put(labelled(type, label), asLong(label, count.getValue()));
    }
    return counts;
  }

  /** An array of arrays, each of {@code width} numbers. There is at least one. */
  public List<long[]> table(String name, int width) throws IOException {
    List<long[]> rows = new ArrayList<>();
    for (Object item : as(List.class, name, fields.get(name))) {
      List<?> cells = as(List.class, name, item);
      long[] row = new long[width];
      for (int i = 0; i < width; i++) {
        row[i] = asLong(name, i < cells.size() ? cells.get(i) : null);
      }
      rows.add(row);
    }
    if (rows.isEmpty()) {
      throw new IOException("\"" + name + "\" is empty");
    }
    return rows;
  }

  /** As JSON spells a constant. */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static <E extends Enum<E>> E labelled(Class<E> type, String label) throws IOException {
    try {
      return Enum.valueOf(type, label.toUpperCase(Locale.ROOT).replace('-', '_'));
    } catch (IllegalArgumentException e) {
      throw new IOException("\"" + label + "\" is unknown", e);
    }
  }

  private static long asLong(String name, @Nullable Object value) throws IOException {
    return value instanceof Integer small ? small.longValue() : as(Long.class, name, value);
  }

  private static <T> T as(Class<T> type, String name, @Nullable Object value) throws IOException {
    if (value == null || !type.isInstance(value)) {
      throw new IOException("\"" + name + "\" is missing or malformed");
    }
    return type.cast(value);
  }
}
