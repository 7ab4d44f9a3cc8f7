package dev.barge.testkit.objectstore;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One page of ListObjectsV2. */
final class ObjectListing {
  private static final String HIGHEST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);

  /** An object, or a common prefix if there is none. */
  private record Entry(String name, @Nullable StoredObject object) {}

  private final Call call;
  private final S3Request request;
  private final Bucket bucket;
  private final NameEncoding names;
  private final int limit;

  ObjectListing(Call call) {
    this.call = call;
    this.request = call.request();
    this.bucket = call.bucket();
    this.names = NameEncoding.of(request);
    this.limit = call.pageSize("max-keys");
  }

  Reply page() {
    String token = request.query().get("continuation-token");
    ListingCursor cursor = token == null ? ListingCursor.START : ListingCursor.parse(token);
    if (limit == 0) {
      return render(List.of(), null);
    }
    if (call.has(Quirk.EMPTY_PAGES) && !cursor.afterEmptyPage()) {
      return render(List.of(), new ListingCursor(cursor.last(), cursor.heldBack(), true));
    }
    String heldBack = cursor.heldBack();
    if (call.has(Quirk.LATE_DISORDER) && cursor.last().isEmpty()) {
      heldBack =
          sortedAfter(request.parameter("start-after"), 1).stream()
              .map(Entry::name)
              .findFirst()
              .orElse("");
    }
    List<Entry> remaining = remaining(cursor.last(), heldBack);
    if (remaining.size() <= limit) {
      return render(remaining, null);
    }
    return render(
        remaining.subList(0, limit),
        new ListingCursor(remaining.get(limit - 1).name(), heldBack, false));
  }

  /** The entries still to serve: more than a page of them if there are that many. */
  private List<Entry> remaining(String last, String heldBack) {
    String startAfter = request.parameter("start-after");
    Comparator<String> disorder;
    if (call.has(Quirk.SHUFFLED_LISTINGS)) {
      disorder = Comparator.comparingLong(name -> new SplittableRandom(name.hashCode()).nextLong());
    } else if (call.has(Quirk.LATE_DISORDER)) {
      disorder = Comparator.comparing(heldBack::equals);
    } else {
      return sortedAfter(last.isEmpty() ? startAfter : last, limit + 1);
    }
    Comparator<String> order = disorder.thenComparing(Bucket.KEY_ORDER);
    return sortedAfter(startAfter, Integer.MAX_VALUE).stream()
        .filter(entry -> last.isEmpty() || order.compare(entry.name(), last) > 0)
        .sorted(Comparator.comparing(Entry::name, order))
        .toList();
  }

  private List<Entry> sortedAfter(String after, int count) {
    String prefix = request.parameter("prefix");
    String delimiter = call.has(Quirk.LISTS_ONE_LEVEL) ? "/" : request.parameter("delimiter");
    List<Entry> entries = new ArrayList<>();
    String previous = after;
    var objects = bucket.listed();
    var next = objects.ceilingEntry(later(prefix, after));
    while (next != null && next.getKey().startsWith(prefix) && entries.size() < count) {
      String key = next.getKey();
      int cut = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
      String name = cut < 0 ? key : key.substring(0, cut + delimiter.length());
      if (Bucket.KEY_ORDER.compare(name, previous) > 0) {
        entries.add(new Entry(name, cut < 0 ? next.getValue() : null));
        previous = name;
      }
      next = objects.higherEntry(cut < 0 ? key : later(key, name + HIGHEST_CHARACTER));
    }
    return entries;
  }

  private static String later(String a, String b) {
    return Bucket.KEY_ORDER.compare(a, b) >= 0 ? a : b;
  }

  private Reply render(List<Entry> entries, @Nullable ListingCursor next) {
    Xml result =
        new Xml("ListBucketResult")
            .add("Name", request.bucket())
            .add("Prefix", names.encode(request.parameter("prefix")))
            .add("Delimiter", names.encode(request.query().get("delimiter")))
            .add("StartAfter", names.encode(request.query().get("start-after")))
            .add("ContinuationToken", request.query().get("continuation-token"))
            .add("NextContinuationToken", next == null ? null : next.token())
            .add("KeyCount", entries.size())
            .add("MaxKeys", request.number("max-keys", ServerState.MAX_PAGE_SIZE))
            .add("EncodingType", names.type())
            .add("IsTruncated", next != null);
    // As on AWS, all objects come before all prefixes, so a client has to merge the two.
    for (Entry entry : entries) {
      StoredObject object = entry.object();
      if (object != null) {
        result.add(contents(entry.name(), object));
      }
    }
    for (Entry entry : entries) {
      if (entry.object() == null) {
        result.add(new Xml("CommonPrefixes").add("Prefix", names.encode(entry.name())));
      }
    }
    return Reply.ok(result).with("x-amz-bucket-region", bucket.region);
  }

  private Xml contents(String key, StoredObject object) {
    Xml contents =
        new Xml("Contents")
            .add("Key", names.encode(key))
            .add("LastModified", object.modified())
            .add("ETag", object.etag());
    StoredChecksum checksum = object.checksum();
    if (checksum != null && call.server().supportsChecksums()) {
      contents.add("ChecksumAlgorithm", checksum.algorithm()).add("ChecksumType", checksum.type());
    }
    return contents
        .add("Size", object.content().length())
        .add("StorageClass", object.attributes().storageClass());
  }
}
