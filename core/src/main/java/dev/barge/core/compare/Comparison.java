package dev.barge.core.compare;

import dev.barge.core.list.Item;
import dev.barge.core.read.ChecksumRead;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Parts;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether two contents of one size are equal: by stored checksums, else by reading one,
 * else both.
 *
 * <p>Files of records that each end in their own CRC all have one CRC, whatever the records hold.
 * So where there is a sign of change, one 32-bit CRC is not taken as proof.
 */
public final class Comparison {
  private final TaskGroup tasks;
  private final Rigor rigor;
  private final Consumer<Verdict> then;
  private @Nullable Details sourceDetails;
  private @Nullable Details copyDetails;

  /** How much it takes to call two files equal. */
  public enum Rigor {
    /** Files are read only if their stored checksums disagree without proving a difference. */
    NO_READING,
    USUAL,
    /** One 32-bit CRC is never enough. */
    SUSPICIOUS,
    /** The same, and the copy is read whatever checksum it has. */
    READING_COPY,
    /** Stored checksums count for nothing. */
    READING
  }

  /** One of the two files. The callback must not throw. */
  public record Side(Store store, Entry file, Consumer<Exception> onFailure) {}

  /**
   * The answer.
   *
   * @param how {@link Verification#NONE} if nothing could be compared
   * @param checksum set exactly if the contents are equal
   * @param ofSource what its store told on the way, if it was asked
   */
  public record Verdict(
      Verification how,
      @Nullable Checksum checksum,
      @Nullable Details ofSource,
      @Nullable Details ofCopy) {
    public Verdict(Verification how, @Nullable Checksum checksum) {
      this(how, checksum, null, null);
    }

    public boolean isEqual() {
      return checksum != null;
    }
  }

  /** Ends in one call: to {@code then}, which must not throw, or to a side's {@code onFailure}. */
  public Comparison(TaskGroup tasks, Rigor rigor, Consumer<Verdict> then) {
    this.tasks = tasks;
    this.rigor = rigor;
    this.then = then;
  }

  public void ofFiles(Side source, Side target) {
    stored(
        source,
        ofSource -> {
          sourceDetails = ofSource;
          storedOfCopy(
              target,
              ofTarget -> {
                copyDetails = ofTarget;
                judge(source, checksums(ofSource), target, checksums(ofTarget));
              });
        });
  }

  private void judge(Side source, List<Checksum> ofSource, Side target, List<Checksum> ofTarget) {
    boolean suspect =
        rigor == Rigor.SUSPICIOUS
            || rigor == Rigor.READING_COPY
            || mayBeNewer(source.file(), target)
            || isOfAnotherTime(source);
    boolean disagree = false;
    Checksum shortMatch = null;
    for (Checksum original : ofSource) {
      for (Checksum copy : ofTarget) {
        Algorithm algorithm = copy.algorithm();
        if (algorithm != original.algorithm()) {
          continue;
        }
        boolean same = copy.equals(original);
        if (same ? !algorithm.isShort() : algorithm.provesDifference()) {
          answer(Verification.STORED_CHECKSUMS, same, Objects.requireNonNullElse(shortMatch, copy));
          return;
        }
        shortMatch = same ? copy : shortMatch;
        disagree |= !same;
      }
    }
    suspect |= disagree;
    if (shortMatch != null && !suspect) {
      answer(Verification.STORED_CHECKSUMS, true, shortMatch);
    } else if (rigor == Rigor.NO_READING && !disagree) {
      answer(Verification.NONE, false, null);
    } else {
      read(source, usable(ofSource, suspect), target, usable(ofTarget, suspect));
    }
  }

  /** Compares a file with the checksum that it should have. */
  public void withChecksum(Checksum expected, Side side) {
    storedOfCopy(side, stored -> judge(expected, side, checksums(stored)));
  }

  private void judge(Checksum expected, Side side, List<Checksum> stored) {
    for (Checksum found : stored) {
      if (found.algorithm() == expected.algorithm()
          && (found.equals(expected) || found.algorithm().provesDifference())) {
        answer(Verification.STORED_CHECKSUMS, found.equals(expected), expected);
        return;
      }
    }
    if (rigor == Rigor.NO_READING
        && stored.stream().noneMatch(found -> found.algorithm() == expected.algorithm())) {
      then.accept(new Verdict(Verification.NONE, null));
    } else {
      skim(
          side,
          expected.algorithm(),
          sums -> answer(Verification.READ_BACK, sums.wanted().equals(expected), expected));
    }
  }

  /** Finds a checksum of one file, as the verdict's. */
  public void ofOneFile(Side side) {
    stored(side, stored -> sumUp(side, checksums(stored)));
  }

  private void sumUp(Side side, List<Checksum> stored) {
    if (!stored.isEmpty() && stored.get(0).algorithm().provesDifference()) {
      answer(Verification.STORED_CHECKSUMS, true, stored.get(0));
    } else {
      skim(side, Algorithm.CRC32C, sums -> answer(Verification.READ_BACK, true, sums.crc32c()));
    }
  }

  private static List<Checksum> checksums(@Nullable Details details) {
    return details == null ? List.of() : details.checksums();
  }

  private void storedOfCopy(Side side, Consumer<@Nullable Details> next) {
    if (rigor == Rigor.READING_COPY) {
      next.accept(null);
    } else {
      stored(side, next);
    }
  }

  private void stored(Side side, Consumer<@Nullable Details> next) {
    if (rigor == Rigor.READING) {
      next.accept(null);
    } else {
      tasks.run(
          new StoredChecksums(Item.unnamed(side.store(), side.file())),
          Meter.NONE,
          next,
          side.onFailure());
    }
  }

  /**
   * A copy in a file system has its source's time of then. That is no later than the copy was made,
   * unless it lies ahead, and then it tells nothing. An object's time is that of its upload, since
   * the one in its metadata may have stayed the same.
   */
  private static boolean mayBeNewer(Entry source, Side target) {
    long copied = target.file().modifiedMillis();
    if (target.store().traits().realDirectories()) {
      return source.modifiedMillis() > copied || copied > System.currentTimeMillis();
    }
    // Some stores keep whole seconds.
    return source.modifiedMillis() > (copied % 1000 == 0 ? copied + 999 : copied);
  }

  /** Whether the copy has kept a source's time, and that is not this source's. */
  private boolean isOfAnotherTime(Side source) {
    Long kept = keptTime(copyDetails);
    Long own =
        source.store().traits().realDirectories()
            ? (Long) source.file().modifiedMillis()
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

  private void read(
      Side source, @Nullable Checksum ofSource, Side target, @Nullable Checksum ofTarget) {
    // Reading from a bucket is the slower, and is billed.
    boolean targetIsCheaper =
        source.store().traits().slowStreams() && !target.store().traits().slowStreams();
    boolean readTarget = ofSource != null && (ofTarget == null || targetIsCheaper);
    Checksum stored = readTarget ? ofSource : ofTarget;
    if (stored == null) {
      readBoth(source, target);
      return;
    }
    skim(
        readTarget ? target : source,
        stored.algorithm(),
        sums -> {
          if (sums.wanted().equals(stored) || stored.algorithm().provesDifference()) {
            answer(Verification.READ_BACK, sums.wanted().equals(stored), sums.crc32c());
          } else {
            readBoth(source, target);
          }
        });
  }

  /** By CRC32C and CRC32 together, which are as cheap as one and have no blind spot in common. */
  private void readBoth(Side source, Side target) {
    skim(
        source,
        Algorithm.CRC32,
        original ->
            skim(
                target,
                Algorithm.CRC32,
                copy ->
                    answer(
                        Verification.READ_BACK,
                        copy.crc32c().equals(original.crc32c())
                            && copy.wanted().equals(original.wanted()),
                        copy.crc32c())));
  }

  private void skim(Side side, Algorithm algorithm, Parts.Then<Checksums> next) {
    ChecksumRead.run(tasks, side.store(), side.file(), algorithm, next, side.onFailure());
  }

  private void answer(Verification how, boolean equal, @Nullable Checksum content) {
    then.accept(new Verdict(how, equal ? content : null, sourceDetails, copyDetails));
  }
}
