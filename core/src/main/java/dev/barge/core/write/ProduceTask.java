package dev.barge.core.write;

import dev.barge.core.list.Item;
import dev.barge.core.read.Checksums;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Traffic;
import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.BufferedWrites;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Locality;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.SequentialReads;
import dev.barge.store.Spool;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.store.Upload;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file. One that comes to a single part is published, and any other is left as the parts of
 * the upload.
 *
 * @param begun null if the file is expected to be small
 * @param onlyWhole the target takes no parts for it, whatever its size
 */
record ProduceTask(ProduceSpec spec, ProduceTask.@Nullable Begun begun, boolean onlyWhole)
    implements Task<ProduceTask.Result> {
  private static final long MAX_BUFFER_BYTES = 16 << 20;

  /** A file that was expected to be small may be this large. */
  private static final long MAX_WHOLE_BYTES = 64 << 20;

  private static final int OTHERS_READING = 0044;

  /** No store refuses to begin a file of this size. */
  static final long MAX_GUESS_BYTES = 4L << 40;

  /**
   * An upload for the file.
   *
   * @param file has a guess for its size
   * @param earlier what an earlier run wrote, which is not sent again if it comes out the same
   */
  record Begun(SharedUpload upload, NewFile file, Map<Integer, Part> earlier)
      implements Serializable {
    static Begun of(PendingUpload upload) {
      Map<Integer, Part> parts = new HashMap<>();
      upload.earlier().forEach((index, written) -> parts.put(index, written.part()));
      return new Begun(upload.shared(), upload.file(), parts);
    }
  }

  /**
   * What was made. With neither parts nor a receipt, it needs an upload after all, or one with
   * larger parts.
   *
   * @param receipt set if it is published
   */
  record Result(
      long size,
      Checksum crc32c,
      List<Fingerprint> inputs,
      List<Part> parts,
      @Nullable Receipt receipt,
      long bytesResumed)
      implements Serializable {}

  /** Hears of each part as soon as it is durable, where the task runs beside the journal. */
  interface PartLog {
    void wrote(int index, Part part);
  }

  @Override
  public Result run(TaskGroup tasks, Meter meter) throws StoreException {
    Upload upload = begun == null ? null : tasks.call(uri(), begun.upload()::open);
    try {
      return new Work(tasks, meter, upload).run();
    } catch (IOException e) {
      StoreException failure = StoreException.explaining(uri(), e);
      // Only this process knows its parts, and the task will not be run again.
      if (upload != null && !(meter instanceof PartLog) && failure.isAnswer()) {
        try {
          tasks.retrier().cleanUp(uri(), attempt -> upload.abort());
        } catch (StoreException cleanup) {
          failure.addSuppressed(cleanup);
        }
      }
      throw failure;
    }
  }

  @Override
  public String uri() {
    return spec.write().uri();
  }

  @Override
  public String workDirectoryUri() {
    return Names.parent(uri());
  }

  @Override
  public boolean staysHere() {
    return spec.producer().inputs().stream()
        .anyMatch(file -> SequentialReads.readsOnlyHere(file.store(), file.entry()));
  }

  @Override
  public List<String> hosts() throws StoreException {
    Item first = spec.producer().inputs().get(0);
    return Locality.hosts(first.store(), first.entry(), ByteRange.whole(first.entry()));
  }

  @Override
  public Size size() {
    List<Item> inputs = spec.producer().inputs();
    return new Size(inputs.size(), InputFiles.bytesOf(inputs), 0);
  }

  @Override
  public Size done(Result result) {
    return result.inputs().isEmpty() ? Size.NONE : size();
  }

  /** Whether a file that was laid out for a guess at its size could run out of parts. */
  static boolean outgrows(Store target, long guess, long size) {
    return size > guess
        && guess < MAX_GUESS_BYTES
        && target.traits().partBytes(size) > target.traits().partBytes(guess);
  }

  /** One run of the task. */
  private final class Work {
    private final TaskGroup tasks;
    private final Meter meter;
    private final @Nullable Upload upload;
    private final long partBytes;
    private final AtomicLong resumed = new AtomicLong();
    private final long startMillis = System.currentTimeMillis();
    private volatile boolean outgrown;

    Work(TaskGroup tasks, Meter meter, @Nullable Upload upload) {
      this.tasks = tasks;
      this.meter = meter;
      this.upload = upload;
      // A store that cannot join parts asks for one of the file's size, which is only a guess.
      this.partBytes =
          upload == null || begun == null
              ? (onlyWhole ? Long.MAX_VALUE : MAX_WHOLE_BYTES)
              : upload.partBytes() == begun.file().size() ? Long.MAX_VALUE : upload.partBytes();
    }

    Result run() throws IOException {
      Producer producer = spec.producer();
      List<Item> files = producer.inputs();
      long likely = Math.min(partBytes, producer.likelyBytes() + files.size() + 1024);
      long buffer = Math.min(likely, MAX_BUFFER_BYTES);
      while (!tasks.buffers().fits(buffer)) {
        buffer /= 2;
      }
      long window = InputFiles.windowFor(tasks, files);
      long queued =
          tasks.call(
              uri(),
              attempt ->
                  BufferedWrites.memoryToWrite(
                      spec.write().target(), spec.write().path(), likely, Preserved.NONE));
      long reserved = window + producer.workingBytes() + queued;
      // Tasks that wait for memory hold turns, so each gets the streams that go with its memory.
      int streams = (int) (tasks.scheduler().limit() * tasks.buffers().share(buffer + reserved));
      try (BufferPool.Reservation memory = InputFiles.reserve(tasks, uri(), buffer, reserved);
          InputFiles inputs = new InputFiles(tasks, files, window, streams);
          PartStream out =
              new PartStream(
                  tasks,
                  memory.arrays(),
                  partBytes,
                  upload == null || upload.inSequence(),
                  this::send)) {
        producer.make(inputs, out, tasks);
        return out.isOnePart() ? publishWhole(inputs, out) : finishParts(inputs, out);
      } catch (IOException e) {
        if (outgrown) {
          return new Result(
              0, Algorithm.CRC32C.newHasher().finish(), List.of(), List.of(), null, 0);
        }
        throw e;
      }
    }

    private Result publishWhole(InputFiles inputs, PartStream out) throws IOException {
      Spool bytes = out.unsent();
      Checksum crc32c = out.crc32cOfUnsent();
      NewFile file = spec.newFile(bytes.length(), spec.attributes(inputs.attributes()));
      prepareToShow(inputs, file, crc32c);
      Receipt receipt =
          spec.publish(
              tasks,
              file.size(),
              crc32c,
              () -> write(0, bytes, crc32c, payload -> spec.write().target().write(file, payload)));
      return new Result(bytes.length(), crc32c, inputs.fingerprints(), List.of(), receipt, 0);
    }

    private Result finishParts(InputFiles inputs, PartStream out) throws IOException {
      List<Part> parts = out.finish();
      Attributes given = Objects.requireNonNull(begun).file().attributes();
      int due = Access.fileMode(spec.attributes(inputs.attributes()).access());
      // An object tells how private it is only as it is read.
      if ((Access.fileMode(given.access()) & ~due & OTHERS_READING) != 0) {
        throw StoreException.conflict(
            spec.producer().inputs().get(0).uri(),
            "or a file that it is merged with has become more private. Run again.");
      }
      Checksums whole =
          Checksums.join(
              parts.stream()
                  .map(part -> new Checksums(part.length(), part.crc32c(), part.crc32c()))
                  .toList());
      prepareToShow(inputs, spec.newFile(whole.length(), given), whole.crc32c());
      return new Result(
          whole.length(), whole.crc32c(), inputs.fingerprints(), parts, null, resumed.get());
    }

    private void prepareToShow(InputFiles inputs, NewFile file, Checksum crc32c)
        throws IOException {
      Producer.Companion companion =
          spec.producer().companion(inputs.fingerprints(), file.size(), crc32c);
      if (companion != null) {
        spec.requireNameAsListed(tasks, file.size(), crc32c);
        SmallFiles.write(
            tasks,
            spec.write().target(),
            companion,
            file.attributes().access(),
            spec.write().owner());
      }
    }

    private Part send(int index, Spool bytes, Checksum crc32c) throws StoreException {
      Upload open = upload;
      if (open == null || begun == null) {
        outgrown = true;
        throw StoreException.invalid(uri(), "is too large to be written in one step.");
      }
      if (outgrows(
          spec.write().target(), begun.file().size(), index * partBytes + bytes.length())) {
        outgrown = true;
        throw StoreException.invalid(uri(), "needs larger parts.");
      }
      Part earlier = begun.earlier().get(index);
      if (earlier != null
          && earlier.length() == bytes.length()
          && earlier.crc32c().equals(crc32c)
          && tasks.call(
              uri(),
              attempt -> {
                attempt.expectServerWork(earlier.length());
                return open.holds(index, earlier);
              })) {
        resumed.addAndGet(earlier.length());
        return earlier;
      }
      Part part = write(index * partBytes, bytes, crc32c, payload -> open.write(index, payload));
      if (meter instanceof PartLog log) {
        log.wrote(index, part);
      }
      return part;
    }

    private <T> T write(
        long offset, Spool bytes, Checksum crc32c, StoreFunction<Payload, T> writing)
        throws StoreException {
      Traffic traffic = tasks.traffic();
      long madeMillis = System.currentTimeMillis();
      T receipt =
          tasks.call(
              uri(),
              attempt -> {
                traffic.admit(bytes.length());
                return writing.apply(new SpooledPayload(bytes, crc32c, traffic, meter, attempt));
              });
      meter.timed(
          new PartTimes(
              spec.producer().inputs().get(0).uri(),
              uri(),
              offset,
              bytes.length(),
              startMillis,
              madeMillis,
              madeMillis,
              System.currentTimeMillis(),
              ""));
      return receipt;
    }
  }
}
