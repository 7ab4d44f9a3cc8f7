package dev.barge.core.write;

import dev.barge.core.read.Checksums;
import dev.barge.core.read.RangeReader;
import dev.barge.core.read.ReadAhead;
import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Attempt;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Traffic;
import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Hasher;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.RereadCheck;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import dev.barge.store.UncheckedReads;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One range of a source on its way to a target, for one attempt. It is held in memory when it is
 * small or the target needs the checksum first, and streamed otherwise. One too large to hold is
 * read twice.
 */
public final class SourcePayload implements Payload, AutoCloseable {

  private final TaskGroup tasks;
  private final CopySpec copy;
  private final Meter meter;
  private final Traffic traffic;
  private final ByteRange range;
  private final Attempt attempt;
  private final BufferPool.Reservation memory;
  private final long queuedBytes;
  private boolean buffered;

  /** Holds a range that was to be streamed, until the target asked for its checksum first. */
  private BufferPool.@Nullable Reservation spare;

  private @Nullable Download unread;
  private Algorithm wanted = Algorithm.CRC32C;
  private StoreConsumer<Checksums> check = sums -> {};
  private boolean covered;
  private @Nullable Checksums sums;
  private long written;
  private final long readStartMillis;
  private long readEndMillis;
  private long writeStartMillis;

  /** {@code layout} is what is known so far of the copy's preserved attributes. */
  SourcePayload(
      TaskGroup tasks,
      CopySpec copy,
      ByteRange range,
      Preserved layout,
      Meter meter,
      Attempt attempt)
      throws StoreException {
    this(
        tasks,
        copy,
        range,
        layout,
        meter,
        attempt,
        range.length() <= HELD_BYTES
            || (copy.target().traits().has(Flag.CHECKSUM_FIRST)
                && tasks.buffers().fits(range.length())));
  }

  /** One that is read whole and judged before the target gets any of it. */
  public static SourcePayload held(
      TaskGroup tasks, CopySpec copy, ByteRange range, Meter meter, Attempt attempt)
      throws StoreException {
    return new SourcePayload(tasks, copy, range, Preserved.NONE, meter, attempt, true);
  }

  private SourcePayload(
      TaskGroup tasks,
      CopySpec copy,
      ByteRange range,
      Preserved layout,
      Meter meter,
      Attempt attempt,
      boolean buffered)
      throws StoreException {
    this.tasks = tasks;
    this.meter = meter;
    this.copy = copy;
    this.traffic = tasks.traffic();
    this.range = range;
    this.attempt = attempt;

    this.buffered = buffered;
    long bytes =
        buffered ? range.length() : Math.min(range.length(), RangeReader.STREAM_BUFFER_BYTES);
    this.queuedBytes = copy.memoryToWrite(range.length(), layout);
    traffic.admit(range.length());
    this.memory = attempt.excusing(() -> tasks.buffers().reserve(bytes, queuedBytes));
    this.readStartMillis = System.currentTimeMillis();
  }

  /** Whether what has become known of the copy since makes it take more memory than was leased. */
  boolean lacksMemory(Preserved layout) throws StoreException {
    return copy.memoryToWrite(range.length(), layout) > queuedBytes;
  }

  /** Opens the source, to learn what it says of itself. */
  Details open() throws StoreException {
    unread = traffic.read(copy.source(), copy.file(), range);
    return unread.details();
  }

  /**
   * Has this algorithm computed too, and the result judged by the source's own checksum, at once or
   * with the file's other parts. The judge comes before the target may publish them. Call before
   * the bytes are used.
   */
  public void expect(Algorithm algorithm, StoreConsumer<Checksums> judge) {
    covered = true;
    wanted = algorithm;
    check = judge;
  }

  /** Has this algorithm computed too, though nothing will judge the result. */
  public void sumBy(Algorithm algorithm) {
    wanted = algorithm;
  }

  /** Reads the source unless that has been done. */
  public Checksums sums() throws StoreException {
    if (sums == null) {
      if (!buffered && tasks.buffers().fits(range.length())) {
        spare = tasks.buffers().leaseSpare(range.length());
        buffered = spare != null;
      }
      // What is not held is read again to be sent, and the two reads are compared then.
      try (RangeReader reader = reader(wanted, /* onlyRead= */ buffered)) {
        return accept(buffered ? reader.readInto(arrays()) : reader.skim(memory.arrays()));
      }
    }
    return sums;
  }

  private List<byte[]> arrays() {
    return (spare != null ? spare : memory).arrays();
  }

  private Checksums accept(Checksums read) throws StoreException {
    check.accept(read);
    if (sums != null && !sums.crc32c().equals(read.crc32c())) {
      throw StoreException.damaged(copy.item().uri(), sums.crc32c(), read.crc32c());
    }
    sums = read;
    readEndMillis = System.currentTimeMillis();
    return read;
  }

  private RangeReader reader(Algorithm algorithm, boolean onlyRead) throws StoreException {
    Download download = unread;
    unread = null;
    if (download == null) {
      download =
          buffered
              ? traffic.read(copy.source(), copy.file(), range)
              : ReadAhead.open(tasks, copy.source(), copy.file(), range, attempt);
    }
    if (onlyRead && !covered && copy.source().has(UncheckedReads.class)) {
      RereadCheck reread = copy.source().as(UncheckedReads.class).rereadCheck();
      download =
          reread.checking(
              copy.item().uri(),
              download,
              range.length(),
              () -> copy.source().read(copy.file(), range));
    }
    return new RangeReader(copy.source(), copy.file(), range, download, algorithm, attempt);
  }

  @Override
  public long length() {
    return range.length();
  }

  @Override
  public Checksum checksum(Algorithm algorithm) throws StoreException {
    Checksums known = sums();
    if (algorithm == Algorithm.CRC32C || algorithm == wanted) {
      return algorithm == wanted ? known.wanted() : known.crc32c();
    }
    if (!buffered) {
      try (RangeReader reader = reader(algorithm, /* onlyRead= */ false)) {
        return reader.skim(memory.arrays()).wanted();
      }
    }
    Hasher hasher = algorithm.newHasher();
    long left = range.length();
    for (byte[] array : arrays()) {
      hasher.update(array, 0, (int) Math.min(left, array.length));
      left -= array.length;
    }
    return hasher.finish();
  }

  @Override
  public void writeTo(OutputStream target) throws IOException {
    OutputStream out = metered(target);
    if (buffered) {
      long left = sums().length();
      writeStartMillis = System.currentTimeMillis();
      for (byte[] array : arrays()) {
        out.write(array, 0, (int) Math.min(left, array.length));
        left -= array.length;
      }
    } else {
      writeStartMillis = System.currentTimeMillis();
      try (RangeReader reader = reader(wanted, /* onlyRead= */ sums == null)) {
        accept(reader.copyTo(out, memory.arrays()));
      }
    }
    attempt.expectServerWork(range.length());
  }

  /** Call it once the target has taken the bytes. Returns their sums. */
  public Checksums delivered() throws StoreException {
    Checksums read = sums();
    long now = System.currentTimeMillis();
    meter.timed(
        new PartTimes(
            copy.item().uri(),
            copy.write().uri(),
            range.offset(),
            range.length(),
            readStartMillis,
            readEndMillis,
            writeStartMillis == 0 ? now : writeStartMillis,
            now,
            ""));
    return read;
  }

  private OutputStream metered(OutputStream target) {
    return new ArrayOutput() {
      @Override
      public void write(byte[] array, int offset, int length) throws IOException {
        int sliceBytes = traffic.sliceBytes();
        for (int done = 0; done < length; done += sliceBytes) {
          int count = Math.min(sliceBytes, length - done);
          traffic.beforeWriting(count);
          written += count;
          target.write(array, offset + done, count);
          attempt.moved(count);
          meter.sent(count);
        }
      }
    };
  }

  @Override
  public void close() {
    if (unread != null) {
      unread.close();
    }
    memory.close();
    if (spare != null) {
      spare.close();
    }
    traffic.unused(Math.max(0, range.length() - written));
  }
}
