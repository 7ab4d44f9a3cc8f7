package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.store.Attribute;
import dev.barge.store.Location;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Views;
import java.util.EnumSet;
import java.util.Set;

/**
 * The rules for stores that show {@linkplain dev.barge.store.Traits#ciphertext ciphertext}. It must
 * never pass for data, so it goes only to another such store, unchanged, and with its key.
 */
public final class RawCopies {
  private RawCopies() {}

  static Placement admit(JobSpec job, Placement placement) throws StoreException {
    Store target = placement.target();
    String targetUri = target.uri(placement.directory());
    for (Tree source : placement.sources()) {
      if (!target.traits().has(Flag.CIPHERTEXT)) {
        refuseCiphertext(source.store(), source.uri(), targetUri);
      } else if (!source.store().traits().has(Flag.CIPHERTEXT)) {
        throw oneSided(targetUri, source.uri());
      }
    }
    if (target.traits().has(Flag.CIPHERTEXT)
        && (!job.transforms().isPlain() || job.backupDirectory() != null)) {
      throw StoreException.invalid(
          job.transforms().isPlain() ? "--backup-dir" : job.transforms().option(),
          "is not for ciphertext, as in " + targetUri + ". Use the ordinary paths.");
    }
    Location work = job.writing().workDirectory();
    if (target.traits().has(Flag.CIPHERTEXT)
        && work != null
        && !Views.seenFrom(target, work).traits().has(Flag.CIPHERTEXT)) {
      throw StoreException.invalid(
          work.toString(), "cannot be the --atomic-dir for ciphertext. Give its raw path.");
    }
    return placement;
  }

  /** For a source whose bytes would go to a place that takes them for data. */
  static void refuseCiphertext(Store source, String uri, String place) throws StoreException {
    if (source.traits().has(Flag.CIPHERTEXT)) {
      throw oneSided(uri, place);
    }
  }

  /** For a manifest or a log, which would lie in a zone with no key. */
  public static void refusePlaintext(Stores.Lookup place) throws StoreException {
    if (place.store().traits().has(Flag.CIPHERTEXT)) {
      throw StoreException.invalid(
          place.location().toString(),
          "would not be encrypted under a raw path. Use the ordinary path.");
    }
  }

  private static StoreException oneSided(String raw, String other) {
    return StoreException.invalid(
        raw,
        "has encrypted files as ciphertext, and %s does not. Use raw paths on both sides, or on neither."
            .formatted(other));
  }

  /** What the job must preserve. A file's key is among its extended attributes. */
  static Set<Attribute> preserved(JobSpec job, Placement placement) {
    Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);
    attributes.addAll(job.preserve());
    if (placement.target().traits().has(Flag.CIPHERTEXT)) {
      attributes.add(Attribute.XATTR);
    }
    return attributes;
  }
}
