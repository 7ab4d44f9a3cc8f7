package dev.barge.store;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Values for some of the attributes, each as {@link AttributeText}. One that is left out is
 * unknown, or is not to be touched.
 *
 * @param text the values in the attributes' order, between spaces. A listing holds one for each
 *     file, and one string is the smallest form
 */
public record Preserved(String text) implements Serializable {
  private static final Attribute[] ORDER = Attribute.values();

  public static final Preserved NONE = of(Map.of());

  public static Preserved of(Map<Attribute, String> values) {
    StringJoiner text = new StringJoiner(" ");
    for (Attribute attribute : ORDER) {
      text.add(values.getOrDefault(attribute, ""));
    }
    return new Preserved(text.toString());
  }

  public boolean isEmpty() {
    return text.length() < ORDER.length;
  }

  /** A new map, in the attributes' order. */
  public Map<Attribute, String> values() {
    Map<Attribute, String> values = new EnumMap<>(Attribute.class);
    String[] fields = isEmpty() ? new String[0] : text.split(" ", -1);
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].isEmpty()) {
        values.put(ORDER[i], fields[i]);
      }
    }
    return values;
  }

  public Set<Attribute> attributes() {
    return values().keySet();
  }

  public @Nullable String get(Attribute attribute) {
    int start = 0;
    for (int i = 0; ORDER[i] != attribute; i++) {
      start = text.indexOf(' ', start) + 1;
    }
    int end = text.indexOf(' ', start);
    String value = text.substring(start, end < 0 ? text.length() : end);
    return value.isEmpty() ? null : value;
  }

  public boolean has(Attribute attribute) {
    return get(attribute) != null;
  }

  /** The value of an attribute that is known to be here. */
  public String required(Attribute attribute) {
    return Objects.requireNonNull(get(attribute));
  }

  /** A time, replication or block size. */
  public @Nullable Long number(Attribute attribute) {
    String value = get(attribute);
    return value == null ? null : Long.valueOf(value);
  }

  public @Nullable Integer mode() {
    String value = get(Attribute.MODE);
    return value == null ? null : Integer.valueOf(value, 8);
  }

  public Preserved with(Attribute attribute, String value) {
    return with(of(Map.of(attribute, value)));
  }

  public Preserved withMode(int mode) {
    return with(Attribute.MODE, AttributeText.ofMode(mode));
  }

  /** These, with the other's values in place of their own. */
  public Preserved with(Preserved other) {
    Map<Attribute, String> values = values();
    values.putAll(other.values());
    return of(values);
  }

  public Preserved only(Set<Attribute> wanted) {
    Map<Attribute, String> values = values();
    values.keySet().retainAll(wanted);
    return of(values);
  }

  public Preserved without(Attribute attribute) {
    Map<Attribute, String> values = values();
    values.remove(attribute);
    return of(values);
  }

  /** The attributes for which the other has another value, or none. */
  public Set<Attribute> unmetBy(Preserved other) {
    Map<Attribute, String> values = values();
    other.values().forEach(values::remove);
    return values.keySet();
  }

  /** Call it on what a bucket gave, before any value is used. */
  public Preserved requireSound(String uri) throws StoreException {
    for (Map.Entry<Attribute, String> value : values().entrySet()) {
      if (!AttributeText.isSound(value.getKey(), value.getValue())) {
        throw StoreException.damagedMetadata(uri, value.getKey());
      }
    }
    return this;
  }

  /** Fails, naming one, if there are any values for something that cannot be given them. */
  public void requireNone(String uri) throws StoreException {
    for (Attribute attribute : attributes()) {
      throw attribute.cannotKeep(uri, "this store cannot set it.");
    }
  }
}
