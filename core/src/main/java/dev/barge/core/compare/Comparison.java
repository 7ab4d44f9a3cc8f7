package dev.barge.core.compare;

import dev.barge.core.list.Item;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether two contents of one size are equal: by stored checksums, else by reading one,
 * else both. Each answers one question.
 *
 * <p>Files of records that each end in their own CRC all have one CRC, whatever the records hold.
 * So where there is a sign of change, one 32-bit CRC is not taken as proof.
 */
public final class Comparison {
  private final TaskGroup tasks;
  private final CompareMode mode;
  private final Item copy;
  private @Nullable Details sourceDetails;
  private @Nullable Details copyDetails;

  /** The file that was last asked about. */
  private volatile @Nullable Item current;

  public Comparison(TaskGroup tasks, CompareMode mode, Store store, Entry copy) {
    this.tasks = tasks;
    this.mode = mode;
    this.copy = Item.unnamed(store, copy);
  }

  /** After a failure: whether it was the copy that could not be examined, and not the source. */
  public boolean failedOnCopy() {
    return copy.equals(current);
  }

  /** Compares the copy with a file. */
  public Promise<Verdict> with(Item source) {
    return stored(source, mode != CompareMode.READING, details -> sourceDetails = details)
        .then(ofSource -> storedOfCopy().then(ofCopy -> judge(source, ofSource, ofCopy)));
  }

  private Promise<Verdict> judge(Item source, List<Checksum> ofSource, List<Checksum> ofCopy) {
    boolean disagree = false;
    Checksum shortMatch = null;
    for (Checksum original : ofSource) {
      for (Checksum copied : ofCopy) {
        Algorithm algorithm = copied.algorithm();
        if (algorithm != original.algorithm()) {
          continue;
        }
        boolean same = copied.equals(original);
        if (same ? !algorithm.isShort() : algorithm.provesDifference()) {
          return byStored(same, Objects.requireNonNullElse(shortMatch, copied));
        }
        shortMatch = same ? copied : shortMatch;
        disagree |= !same;
      }
    }
    boolean suspect =
        disagree
            || mode == CompareMode.SUSPICIOUS
            || mode == CompareMode.READING_COPY
            || mayBeNewer(source.entry())
            || isOfAnotherTime(source);
    if (shortMatch != null && !suspect) {
      return byStored(true, shortMatch);
    }
    return mode == CompareMode.NO_READING && !disagree
        ? notCompared()
        : read(source, usable(ofSource, suspect), usable(ofCopy, suspect));
  }

  /** Compares the copy with the checksum that it should have. */
  public Promise<Verdict> with(Checksum expected) {
    return storedOfCopy().then(stored -> judge(expected, stored));
  }

  private Promise<Verdict> judge(Checksum expected, List<Checksum> stored) {
    Algorithm algorithm = expected.algorithm();
    for (Checksum found : stored) {
      if (found.algorithm() == algorithm
          && (found.equals(expected) || algorithm.provesDifference())) {
        return byStored(found.equals(expected), expected);
      }
    }
    return mode == CompareMode.NO_READING
            && stored.stream().noneMatch(found -> found.algorithm() == algorithm)
        ? notCompared()
        : sum(copy, algorithm).map(sums -> byReading(sums.wanted().equals(expected), expected));
  }

  /** Finds a checksum of the copy, with nothing to compare it to. */
  public Promise<Checksum> checksum() {
    return storedOfCopy()
        .then(
            stored ->
                !stored.isEmpty() && stored.get(0).algorithm().provesDifference()
                    ? Promise.of(stored.get(0))
                    : sum(copy, Algorithm.CRC32C).map(Checksums::crc32c));
  }

  private Promise<List<Checksum>> storedOfCopy() {
    return stored(
        copy,
        mode != CompareMode.READING && mode != CompareMode.READING_COPY,
        details -> copyDetails = details);
  }

  private Promise<List<Checksum>> stored(Item file, boolean counts, Consumer<Details> keeper) {
    current = file;
    return !counts
        ? Promise.of(List.of())
        : tasks
            .run(new StoredChecksums(file))
            .map(
                details -> {
                  keeper.accept(details);
                  return details.checksums();
                });
  }

  /**
   * A copy in a file system has its source's time of then. That is no later than the copy was made,
   * unless it lies ahead, and then it tells nothing. An object's time is that of its upload, since
   * the one in its metadata may have stayed the same.
   */
  private boolean mayBeNewer(Entry source) {
    long copied = copy.entry().modifiedMillis();
    if (copy.store().traits().realDirectories()) {
      return source.modifiedMillis() > copied || copied > System.currentTimeMillis();
    }
    // Some stores keep whole seconds.
    return source.modifiedMillis() > (copied % 1000 == 0 ? copied + 999 : copied);
  }

  /** Whether the copy has kept a source's time, and that is not this source's. */
  private boolean isOfAnotherTime(Item source) {
    Long kept = keptTime(copyDetails);
    Long own =
        source.store().traits().realDirectories()
            ? (Long) source.entry().modifiedMillis()
            : keptTime(sourceDetails);
    return kept != null && own != null && !kept.equals(own);
  }

  private static @Nullable Long keptTime(@Nullable Details details) {
    String time = details == null ? null : details.attributes().preserved().get(Attribute.TIMES);
    return time == null || !AttributeText.isSound(Attribute.TIMES, time)
        ? null
        : Long.valueOf(time);
  }

  private static @Nullable Checksum usable(List<Checksum> checksums, boolean suspect) {
    for (Checksum stored : checksums) {
      if (!suspect || !stored.algorithm().isShort()) {
        return stored;
      }
    }
    return null;
  }

  private Promise<Verdict> read(
      Item source, @Nullable Checksum ofSource, @Nullable Checksum ofCopy) {
    // Reading from a bucket is the slower, and is billed.
    boolean copyIsCheaper =
        source.store().traits().has(Flag.SLOW_STREAMS)
            && !copy.store().traits().has(Flag.SLOW_STREAMS);
    boolean readsCopy = ofSource != null && (ofCopy == null || copyIsCheaper);
    Checksum stored = readsCopy ? ofSource : ofCopy;
    if (stored == null) {
      return readBoth(source);
    }
    return sum(readsCopy ? copy : source, stored.algorithm())
        .then(
            sums ->
                sums.wanted().equals(stored) || stored.algorithm().provesDifference()
                    ? Promise.of(byReading(sums.wanted().equals(stored), sums.crc32c()))
                    : readBoth(source));
  }

  /** By CRC32C and CRC32 together, which are as cheap as one and have no blind spot in common. */
  private Promise<Verdict> readBoth(Item source) {
    return sum(source, Algorithm.CRC32)
        .then(
            original ->
                sum(copy, Algorithm.CRC32)
                    .map(found -> byReading(found.equals(original), found.crc32c())));
  }

  private Promise<Checksums> sum(Item file, Algorithm algorithm) {
    current = file;
    return ChecksumRead.run(tasks, file.store(), file.entry(), algorithm);
  }

  private Promise<Verdict> byStored(boolean equal, Checksum content) {
    return Promise.of(
        new Verdict(
            Verification.STORED_CHECKSUMS,
            equal,
            equal ? content : null,
            sourceDetails,
            copyDetails));
  }

  private Verdict byReading(boolean equal, Checksum content) {
    return new Verdict(
        Verification.READ_BACK, equal, equal ? content : null, sourceDetails, copyDetails);
  }

  private Promise<Verdict> notCompared() {
    return Promise.of(new Verdict(Verification.NONE, false, null, sourceDetails, copyDetails));
  }
}
