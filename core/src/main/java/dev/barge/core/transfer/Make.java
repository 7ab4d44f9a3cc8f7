package dev.barge.core.transfer;

import dev.barge.core.list.Item;
import dev.barge.core.report.PartTimes;
import dev.barge.core.run.BufferPool;
import dev.barge.core.run.Meter;
import dev.barge.core.run.Task;
import dev.barge.core.run.Traffic;
import dev.barge.core.run.Workplace;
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
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.io.IOException;
import java.io.Serializable;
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
 */
record Make(MakeOrder order, Make.@Nullable Begun begun) implements Task<Make.Result> {
  private static final long MAX_BUFFER_BYTES = 16 << 20;

  /** A file that was expected to be small may be this large. */
  private static final long MAX_WHOLE_BYTES = 64 << 20;

  private static final int OTHERS_READING = 0044;

  /**
   * An upload for the file.
   *
   * @param file has a guess for its size
   * @param earlier what an earlier run wrote, which is not sent again if it comes out the same
   */
  record Begun(SharedUpload upload, NewFile file, Map<Integer, Part> earlier)
      implements Serializable {}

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

  /** Hears of each part as soon as it is durable, where the task runs beside the ledger. */
  interface PartLog {
    void wrote(int index, Part part);
  }

  @Override
  public Result run(Workplace workplace, Meter meter) throws StoreException {
    Upload upload = begun == null ? null : workplace.retrier().call(uri(), begun.upload()::open);
    try {
      return new Work(workplace, meter, upload).run();
    } catch (IOException e) {
      StoreException failure = StoreException.explaining(uri(), e);
      // Only this process knows its parts, and the task will not be run again.
      if (upload != null && !(meter instanceof PartLog) && failure.isAnswer()) {
        try {
          workplace.retrier().cleanUp(uri(), attempt -> upload.abort());
        } catch (StoreException cleanup) {
          failure.addSuppressed(cleanup);
        }
      }
      throw failure;
    }
  }

  @Override
  public String uri() {
    return order.uri();
  }

  @Override
  public String workDirectoryUri() {
    return Names.parent(uri());
  }

  @Override
  public boolean staysHere() {
    return order.recipe().inputs().stream()
        .anyMatch(file -> SequentialReads.readsOnlyHere(file.store(), file.entry()));
  }

  @Override
  public List<String> hosts() throws StoreException {
    Item first = order.recipe().inputs().get(0);
    return Locality.hosts(first.store(), first.entry(), ByteRange.whole(first.entry()));
  }

  @Override
  public Size size() {
    List<Item> inputs = order.recipe().inputs();
    return new Size(inputs.size(), Inputs.bytesOf(inputs), 0);
  }

  @Override
  public Size done(Result result) {
    return result.inputs().isEmpty() ? Size.NONE : size();
  }

  /** One run of the task. */
  private final class Work {
    private final Workplace workplace;
    private final Meter meter;
    private final @Nullable Upload upload;
    private final long partBytes;
    private final AtomicLong resumed = new AtomicLong();
    private final long startMillis = System.currentTimeMillis();
    private volatile boolean outgrown;

    Work(Workplace workplace, Meter meter, @Nullable Upload upload) {
      this.workplace = workplace;
      this.meter = meter;
      this.upload = upload;
      // A store that cannot join parts asks for one of the file's size, which is only a guess.
      this.partBytes =
          upload == null || begun == null
              ? MAX_WHOLE_BYTES
              : upload.partBytes() == begun.file().size() ? Long.MAX_VALUE : upload.partBytes();
    }

    Result run() throws IOException {
      Recipe recipe = order.recipe();
      List<Item> files = recipe.inputs();
      long likely = Math.min(partBytes, recipe.likelyBytes() + files.size() + 1024);
      long buffer = Math.min(likely, MAX_BUFFER_BYTES);
      while (!workplace.buffers().fits(buffer)) {
        buffer /= 2;
      }
      long window = Inputs.windowFor(workplace, files);
      long queued =
          workplace
              .retrier()
              .call(
                  uri(),
                  attempt ->
                      BufferedWrites.memoryToWrite(
                          order.target(), order.path(), likely, Preserved.NONE));
      long reserved = window + recipe.workingBytes() + queued;
      // Tasks that wait for memory hold turns, so each gets the streams that go with its memory.
      int streams =
          (int) (workplace.scheduler().limit() * workplace.buffers().share(buffer + reserved));
      try (BufferPool.Lease memory = Inputs.lease(workplace, uri(), buffer, reserved);
          Inputs inputs = new Inputs(workplace, files, window, streams);
          PartStream out =
              new PartStream(
                  workplace,
                  memory.arrays(),
                  partBytes,
                  upload == null || upload.inSequence(),
                  this::send)) {
        recipe.make(inputs, out, workplace);
        return out.isOnePart() ? publishWhole(inputs, out) : finishParts(inputs, out);
      } catch (IOException e) {
        if (outgrown) {
          return new Result(
              0, Algorithm.CRC32C.newHasher().finish(), List.of(), List.of(), null, 0);
        }
        throw e;
      }
    }

    private Result publishWhole(Inputs inputs, PartStream out) throws IOException {
      Spool bytes = out.unsent();
      Checksum crc32c = out.crc32cOfUnsent();
      NewFile file = order.newFile(bytes.length(), order.attributes(inputs.attributes()));
      prepareToShow(inputs, file, crc32c);
      Receipt receipt =
          order.publish(
              workplace,
              file.size(),
              crc32c,
              () -> write(0, bytes, crc32c, payload -> order.target().write(file, payload)));
      return new Result(bytes.length(), crc32c, inputs.fingerprints(), List.of(), receipt, 0);
    }

    private Result finishParts(Inputs inputs, PartStream out) throws IOException {
      List<Part> parts = out.finish();
      Attributes given = Objects.requireNonNull(begun).file().attributes();
      int due = Access.fileMode(order.attributes(inputs.attributes()).access());
      // An object tells how private it is only as it is read.
      if ((Access.fileMode(given.access()) & ~due & OTHERS_READING) != 0) {
        throw new StoreException(
            StoreException.Kind.CONFLICT,
            order.recipe().inputs().get(0).uri(),
            "or a file that it is merged with has become more private. Run again.");
      }
      Sums whole =
          Sums.join(
              parts.stream()
                  .map(part -> new Sums(part.length(), part.crc32c(), part.crc32c()))
                  .toList());
      prepareToShow(inputs, order.newFile(whole.length(), given), whole.crc32c());
      return new Result(
          whole.length(), whole.crc32c(), inputs.fingerprints(), parts, null, resumed.get());
    }

    private void prepareToShow(Inputs inputs, NewFile file, Checksum crc32c) throws IOException {
      Recipe.Companion companion =
          order.recipe().companion(inputs.fingerprints(), file.size(), crc32c);
      if (companion != null) {
        order.requireNameAsListed(workplace, file.size(), crc32c);
        SmallFiles.write(
            workplace, order.target(), companion, file.attributes().access(), order.owner());
      }
    }

    private Part send(int index, Spool bytes, Checksum crc32c) throws StoreException {
      Upload open = upload;
      if (open == null || begun == null) {
        outgrown = true;
        throw StoreException.invalid(uri(), "is too large to be written in one step.");
      }
      if (MadeUpload.outgrows(
          order.target(), begun.file().size(), index * partBytes + bytes.length())) {
        outgrown = true;
        throw StoreException.invalid(uri(), "needs larger parts.");
      }
      Part earlier = begun.earlier().get(index);
      if (earlier != null
          && earlier.length() == bytes.length()
          && earlier.crc32c().equals(crc32c)
          && workplace
              .retrier()
              .call(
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

    private <T> T write(long offset, Spool bytes, Checksum crc32c, Writing<T> writing)
        throws StoreException {
      Traffic traffic = workplace.traffic();
      long madeMillis = System.currentTimeMillis();
      T receipt =
          workplace
              .retrier()
              .call(
                  uri(),
                  attempt -> {
                    traffic.admit(bytes.length());
                    return writing.write(
                        new SpooledPayload(bytes, crc32c, traffic, meter, attempt));
                  });
      meter.timed(
          new PartTimes(
              order.recipe().inputs().get(0).uri(),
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

  private interface Writing<T> {
    T write(Payload payload) throws StoreException;
  }
}
