package dev.barge.store.s3;

import dev.barge.http.objects.ErrorCategory;
import dev.barge.http.objects.Preconditions;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Entry;
import dev.barge.store.Lazy;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Precondition;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes writes and deletes conditional, as far as this server lets them be. Many that speak S3's
 * protocol refuse a condition or silently ignore it, so a write also takes a last look unless the
 * server is known to check.
 */
final class ConditionalWrites {
  /** A probe costs a request, which a job of a few files would not win back. */
  private static final int CHECKS_BEFORE_PROBE = 16;

  private static final long MAX_PROBE_BYTES = 1 << 20;

  private final Bucket bucket;
  private final Preconditions preconditions;
  private final Set<Use> refused = ConcurrentHashMap.newKeySet();
  private final Set<String> deletedAsDamaged = ConcurrentHashMap.newKeySet();
  private final AtomicInteger checks = new AtomicInteger();
  private final Lazy<Boolean> unversioned = new Lazy<>();
  private volatile boolean passedProbe;

  /** A server may have conditions for some of these and not for others. */
  enum Operation {
    PUT,
    COMPLETE,
    COPY,
    DELETE
  }

  private record Use(Operation operation, boolean namesVersion) {}

  ConditionalWrites(Bucket bucket, Preconditions preconditions) {
    this.bucket = bucket;
    this.preconditions = preconditions;
  }

  Receipt put(NewFile file, Request.Sender<Receipt> write) throws StoreException {
    Receipt receipt = enforce(Operation.PUT, file.path(), file.precondition(), write);
    Use creating = new Use(Operation.PUT, false);
    boolean due =
        file.precondition().equals(Precondition.ABSENT)
            && file.size() <= MAX_PROBE_BYTES
            && !bucket.service.forbidsOverwrites()
            && !refused.contains(creating)
            && !isChecked(creating)
            && checks.incrementAndGet() == CHECKS_BEFORE_PROBE;
    return due ? probe(file, write, receipt) : receipt;
  }

  /** Repeats a write to a name that it has just taken. If allowed, the bytes are the same. */
  private Receipt probe(NewFile file, Request.Sender<Receipt> write, Receipt first) {
    try {
      return write.send(bucket.service.condition(null));
    } catch (StoreException e) {
      passedProbe = preconditions.isUnmet(e, file.path(), file.precondition());
      if (!e.isAnswer()) {
        checks.set(0);
      }
      return first;
    }
  }

  /** Notes that a damaged object was removed, so its next try must expect a free name. */
  void deletedDamaged(String key) {
    deletedAsDamaged.add(key);
  }

  /** A failure of the kind {@code CHANGED} is the source's. */
  <T> T enforce(Operation operation, String key, Precondition precondition, Request.Sender<T> write)
      throws StoreException {
    boolean freed =
        operation != Operation.DELETE && precondition.applies() && deletedAsDamaged.contains(key);
    Precondition expected = freed ? Precondition.ABSENT : precondition;
    T result;
    try {
      result = send(operation, key, expected, write);
    } catch (StoreException e) {
      boolean taken = e.kind() == Kind.PRECONDITION_FAILED && expected.equals(Precondition.ABSENT);
      if (!taken || !new StaleDirectories(bucket).remove(key + "/")) {
        throw e;
      }
      result = send(operation, key, expected, write);
    }
    deletedAsDamaged.remove(key);
    return result;
  }

  private <T> T send(
      Operation operation, String key, Precondition precondition, Request.Sender<T> write)
      throws StoreException {
    Use use = new Use(operation, precondition.file() != null);
    Map<String, String> condition =
        refused.contains(use)
            ? Map.of()
            : Preconditions.condition(precondition, bucket.service::condition);
    boolean checked = !condition.isEmpty() && isChecked(use);
    // Whoever deletes has just looked.
    if (!checked && operation != Operation.DELETE) {
      preconditions.check(key, precondition);
    }
    try {
      return write.send(condition);
    } catch (StoreException e) {
      if (condition.isEmpty()) {
        throw e;
      }
      boolean unmet = preconditions.isUnmet(e, key, precondition);
      // A copy's source has a condition too, and some servers misread a quoted ETag.
      boolean inDoubt = operation == Operation.COPY || (use.namesVersion() && !checked);
      if (unmet && (!inDoubt || e.kind() == Kind.PRECONDITION_FAILED)) {
        throw StoreException.preconditionFailed(bucket.uri(key));
      }
      if (!unmet && !mayRefuse(e, key, use)) {
        throw e;
      }
      preconditions.check(key, precondition);
      if (unmet && checked) {
        throw e;
      }
    }
    T result = write.send(Map.of());
    // Only now is it plain that the condition was at fault.
    refused.add(use);
    return result;
  }

  /** Amazon lets only those who may read an object name its ETag. */
  private boolean mayRefuse(StoreException failure, String key, Use use) {
    ServerError error = ServerError.causeOf(failure);
    return error != null
        && failure.subject().equals(bucket.uri(key))
        && (S3Errors.isUnsupported(error)
            || (use.namesVersion() && error.category() == ErrorCategory.DENIED));
  }

  void check(NewFile file) throws StoreException {
    preconditions.check(file.path(), file.precondition());
  }

  /** Fails with {@code CHANGED} if the server has another version. */
  void delete(Entry file) throws StoreException {
    String key = file.path();
    try {
      enforce(
          Operation.DELETE,
          key,
          Precondition.asListed(file),
          condition -> bucket.call(Request.object("DELETE", key).headers(condition)));
    } catch (StoreException e) {
      e.throwUnless(Kind.PRECONDITION_FAILED);
      if (preconditions.find(key) != null) {
        throw StoreException.changed(bucket.uri(key));
      }
    }
  }

  boolean deletesByVersion() {
    return !bucket.service.forbidsOverwrites()
        && !refused.contains(new Use(Operation.DELETE, true));
  }

  private boolean isChecked(Use use) throws StoreException {
    if (bucket.service.forbidsOverwrites()) {
      return unversioned.get(this::isUnversioned);
    }
    // MinIO ignores conditions on copies and deletes. Until May 2024 it also ignored the one for a
    // free name. It lets a write through if the object is gone, which loses nothing.
    return bucket.isAmazon()
        || switch (use.operation()) {
          case PUT -> bucket.isRecentMinio() || (passedProbe && !use.namesVersion());
          case COMPLETE -> bucket.isRecentMinio();
          case COPY, DELETE -> false;
        };
  }

  /** OSS and COS ignore their condition in a bucket that keeps versions, or ever did. */
  private boolean isUnversioned() throws StoreException {
    Request request = Request.bucket("GET", "").query("versioning", "");
    return ""
        .equals(
            OrNull.ifRefused(
                () ->
                    bucket.xml(
                        request,
                        "VersioningConfiguration",
                        (result, reply) -> result.child("Status").text())));
  }
}
