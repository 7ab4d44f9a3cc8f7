package dev.barge.core.attributes;

import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.transfer.ContentType;
import dev.barge.store.Attributes;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Tagging;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object's headers, user metadata and tags, which a copy between buckets carries. */
public final class ObjectProperties {

  private ObjectProperties() {}

  public static boolean areCarried(Store source, Store target) {
    return !source.traits().realDirectories() && !target.traits().realDirectories();
  }

  /** The attributes in an object's details, with its tags. */
  public static Attributes of(TaskGroup tasks, Store store, Entry file, Details details)
      throws StoreException {
    Attributes attributes = details.attributes();
    Retrier.Operation<Map<String, String>> tags = attempt -> Tagging.tags(store, file);
    return details.tagged()
        ? attributes.tagged(tasks.call(store.uri(file.path()), tags))
        : attributes;
  }

  /** Whether a copy lacks any that its store can keep. The verdict may spare the asking. */
  public static boolean differ(
      TaskGroup tasks, Item source, Item copy, Verdict verdict, ContentType type)
      throws StoreException {
    if (!areCarried(source.store(), copy.store())) {
      return false;
    }
    boolean withTags = Tagging.keepsTags(copy.store());
    return lacking(
            type.overriding(of(tasks, source, verdict.ofSource(), withTags)),
            of(tasks, copy, verdict.ofCopy(), withTags))
        != null;
  }

  private static Attributes of(
      TaskGroup tasks, Item file, @Nullable Details known, boolean withTags) throws StoreException {
    Details details = known != null ? known : tasks.details(file.store(), file.entry());
    return withTags ? of(tasks, file.store(), file.entry(), details) : details.attributes();
  }

  /** Names one that the copy lacks or has another value for, or is null. It may have more. */
  public static @Nullable String lacking(Attributes source, Attributes copy) {
    String header = lacking("the header ", source.contentHeaders(), copy.contentHeaders());
    String field = lacking("the metadata ", source.userMetadata(), copy.userMetadata());
    return header != null
        ? header
        : field != null ? field : lacking("the tag ", source.tags(), copy.tags());
  }

  private static @Nullable String lacking(
      String kind, Map<String, String> source, Map<String, String> copy) {
    return source.keySet().stream()
        .filter(name -> !Objects.equals(source.get(name), copy.get(name)))
        .sorted()
        .findFirst()
        .map(name -> kind + name)
        .orElse(null);
  }

  /** Fails if a value did not come as UTF-8, since its copy would be garbled. */
  public static void requireText(String uri, Attributes read) throws StoreException {
    for (Map<String, String> values : List.of(read.contentHeaders(), read.userMetadata())) {
      for (Map.Entry<String, String> value : values.entrySet()) {
        if (value.getValue().indexOf('\uFFFD') >= 0) {
          throw StoreException.invalid(
              uri,
              "its " + value.getKey() + " is not UTF-8 text. Correct it, or --exclude the object.");
        }
      }
    }
  }

  public static boolean wouldLose(Attributes has, Attributes wanted) {
    Map<String, String> headers = new HashMap<>(has.contentHeaders());
    // The type that a server gives by itself says nothing.
    headers.computeIfPresent(
        ContentType.HEADER, (name, type) -> type.endsWith("/octet-stream") ? null : type);
    return lacking(new Attributes(null, headers, has.userMetadata()).tagged(has.tags()), wanted)
        != null;
  }

  /** The copy's attributes with the source's properties, and its own others only if they stay. */
  public static Attributes updated(Attributes copy, Attributes source, boolean othersStay) {
    Map<String, String> headers = join(copy.contentHeaders(), source.contentHeaders(), othersStay);
    // Servers give a type to an object that has none.
    String type = copy.contentHeaders().get(ContentType.HEADER);
    if (type != null) {
      headers.putIfAbsent(ContentType.HEADER, type);
    }
    return new Attributes(
        copy.access(),
        headers,
        join(copy.userMetadata(), source.userMetadata(), othersStay),
        copy.preserved(),
        copy.modifiedMillis(),
        copy.accessDamaged(),
        join(copy.tags(), source.tags(), othersStay));
  }

  private static Map<String, String> join(
      Map<String, String> copy, Map<String, String> source, boolean othersStay) {
    Map<String, String> all = new HashMap<>(othersStay ? copy : Map.of());
    all.putAll(source);
    return all;
  }
}
