package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** A bucket's objects and open uploads. Reads take no lock; writes take the bucket's. */
final class Bucket {
  /** The order of UTF-8 bytes, which is that of code points and not of Java's chars. */
  static final Comparator<String> KEY_ORDER = Bucket::compareKeys;

  private static final int MAX_KEY_BYTES = 1024;

  final String region;
  final NavigableMap<String, StoredObject> objects = new ConcurrentSkipListMap<>(KEY_ORDER);
  final Map<String, Upload> uploads = new ConcurrentHashMap<>();
  volatile boolean requesterPays;
  private final ListingIndex index = new ListingIndex();

  Bucket(String region) {
    this.region = region;
  }

  static void checkKey(String key) {
    if (key.getBytes(UTF_8).length > MAX_KEY_BYTES) {
      throw new Refusal(400, "KeyTooLongError", "Your key is too long");
    }
  }

  /** Stores the object if the conditions among the request's headers hold. */
  synchronized void put(String key, StoredObject object, Map<String, String> requestHeaders) {
    check(key, requestHeaders);
    index.changed(key, objects.put(key, object));
  }

  synchronized void delete(String key, Map<String, String> requestHeaders) {
    check(key, requestHeaders);
    delete(key);
  }

  private void check(String key, Map<String, String> requestHeaders) {
    StoredObject old = objects.get(key);
    String ifNoneMatch = requestHeaders.get("if-none-match");
    if (ifNoneMatch != null && !ifNoneMatch.equals("*")) {
      throw Refusal.notImplemented("If-None-Match on a write must be *");
    }
    String ifMatch = requestHeaders.get("if-match");
    if (ifMatch != null && old == null) {
      throw Refusal.noSuchKey();
    }
    if (old != null && (ifNoneMatch != null || (ifMatch != null && !old.matches(ifMatch)))) {
      throw Refusal.preconditionFailed();
    }
  }

  synchronized void delete(String key) {
    index.changed(key, objects.remove(key));
  }

  synchronized void delayListings(Duration delay) {
    index.delay(delay);
  }

  synchronized NavigableMap<String, StoredObject> listed() {
    return index.show(objects);
  }

  Upload upload(S3Request request) {
    Upload upload = uploads.get(request.parameter("uploadId"));
    if (upload == null || !upload.key().equals(request.key())) {
      throw new Refusal(404, "NoSuchUpload", "The specified upload does not exist");
    }
    return upload;
  }

  private static int compareKeys(String a, String b) {
    for (int index = 0; index < Math.min(a.length(), b.length()); index++) {
      if (a.charAt(index) != b.charAt(index)) {
        return Integer.compare(a.codePointAt(index), b.codePointAt(index));
      }
    }
    return Integer.compare(a.length(), b.length());
  }
}
