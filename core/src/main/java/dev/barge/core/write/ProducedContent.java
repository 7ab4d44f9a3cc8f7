package dev.barge.core.write;

import dev.barge.core.compare.Comparison;
import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.report.PartTimes;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.UploadTable;
import dev.barge.core.text.Digest;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.Details;
import dev.barge.store.Part;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that a {@link Producer} makes. Their length is not known until the end, so an upload begins
 * with a guess.
 */
public final class ProducedContent implements Content {
  /** An upload is laid out for a file that is this many times the guess at its content. */
  private static final int ROOM_TO_GROW = 4;

  /** A file that outgrows its layout is begun again, for this many times the size. */
  private static final int REGROWTH = 32;

  private final Destination destination;
  private final TaskGroup tasks;
  private final Producer producer;
  private final Map<String, String> tags;
  private final FileMeter meter;
  private final String uri;
  private long leastGuessBytes = 1L << 30;
  private boolean large;
  private boolean onlyWhole;
  private boolean outgrown;
  private ProduceTask.@Nullable Result result;

  /** {@code uri} is the new file's. */
  public ProducedContent(
      Destination destination,
      String uri,
      Producer producer,
      Map<String, String> tags,
      FileMeter meter) {
    this.destination = destination;
    this.tasks = destination.tasks();
    this.uri = uri;
    this.producer = producer;
    this.tags = tags;
    this.meter = meter;
    // What turns out too large for one step is made again, if it can be.
    this.large =
        (producer.isRepeatable() ? InputFiles.bytesOf(producer.inputs()) : producer.likelyBytes())
            > destination.store().traits().parts().aboveBytes();
  }

  /** Of each input, as it was read. The content must have been sent. */
  public List<Fingerprint> inputs() {
    return Objects.requireNonNull(result).inputs();
  }

  @Override
  public String uri() {
    return uri;
  }

  @Override
  public long size() {
    return result == null ? InputFiles.bytesOf(producer.inputs()) : result.size();
  }

  @Override
  public boolean recognizesOthers() {
    return false;
  }

  @Override
  public boolean isRepeatable() {
    return producer.isRepeatable();
  }

  @Override
  public @Nullable PendingUpload openUpload(WriteSpec write, boolean whole) throws StoreException {
    result = null;
    outgrown = false;
    onlyWhole = whole;
    if (onlyWhole || !large) {
      return null;
    }
    List<Item> inputs = producer.inputs();
    Item first = inputs.get(0);
    Attributes read = tasks.details(first.store(), first.entry()).attributes();
    // A new file's inputs are examined if this turns out too open. Those of a replaced one cannot
    // be packed again.
    if (write.precondition().file() != null) {
      read =
          read.withAccess(
              Access.both(read.access(), accessOfObjects(inputs.subList(1, inputs.size()))));
    }
    List<String> versions = new ArrayList<>();
    for (Item input : inputs) {
      read = read.withAccess(Access.both(read.access(), input.entry().access()));
      versions.add(input.entry().path() + " " + input.entry().version());
    }
    ProduceSpec spec = new ProduceSpec(producer, write, tags);
    Attributes attributes = spec.attributes(read);
    String state = Digest.of(versions) + " " + PendingUpload.state(first.entry(), attributes);
    UploadTable.Unfinished recorded = destination.uploads().at(write.path());
    if (recorded != null && recorded.source().equals(state)) {
      leastGuessBytes = Math.max(leastGuessBytes, recorded.size());
    }
    long guess =
        Math.min(
            ProduceTask.MAX_GUESS_BYTES,
            Math.max(leastGuessBytes, ROOM_TO_GROW * producer.likelyBytes()));
    return PendingUpload.open(
        destination,
        spec.newFile(Math.max(guess, InputFiles.bytesOf(inputs)) | 1, attributes),
        state,
        /* mayResume= */ true);
  }

  /** What all the inputs allow whose listings do not tell it. */
  private @Nullable Access accessOfObjects(List<Item> inputs) throws StoreException {
    List<Future<Details>> asked = new ArrayList<>();
    for (Item input : inputs) {
      if (!input.store().traits().realDirectories()) {
        asked.add(tasks.lookUp(() -> tasks.details(input.store(), input.entry())));
      }
    }
    try {
      Access all = null;
      for (Future<Details> one : asked) {
        all = Access.both(all, Threads.await(one).attributes().access());
      }
      return all;
    } finally {
      asked.forEach(one -> one.cancel(/* mayInterruptIfRunning= */ false));
    }
  }

  @Override
  public Promise<Sent> send(WriteSpec write, @Nullable PendingUpload upload) {
    ProduceSpec spec = new ProduceSpec(producer, write, tags);
    ProduceTask task =
        new ProduceTask(spec, upload == null ? null : ProduceTask.Begun.of(upload), onlyWhole);
    return tasks
        .run(task, upload == null ? meter : new PartRecorder(upload, meter))
        .map(made -> accept(made, spec, upload));
  }

  private Sent accept(ProduceTask.Result made, ProduceSpec spec, @Nullable PendingUpload upload)
      throws StoreException {
    if (made.receipt() == null && made.parts().isEmpty()) {
      outgrown = producer.isRepeatable();
      large = true;
      leastGuessBytes = upload == null ? leastGuessBytes : REGROWTH * upload.file().size();
      throw StoreException.invalid(
          uri, "needs larger parts than it was begun with. Give --expected-size.");
    }
    result = made;
    if (made.receipt() == null) {
      destination.progress().resumed(made.bytesResumed());
      Objects.requireNonNull(upload)
          .resize(spec.newFile(made.size(), upload.file().attributes()), made.parts());
    }
    return new Sent(made.receipt(), made.parts(), made.crc32c(), made.bytesResumed() > 0);
  }

  @Override
  public Promise<Verdict> compare(Comparison comparison) {
    return comparison.with(Objects.requireNonNull(result).crc32c());
  }

  @Override
  public boolean needsOtherUpload() {
    return outgrown;
  }

  @Override
  public boolean isRetriedByItself() {
    return false;
  }

  @Override
  public boolean canResumeAfter(StoreException failure) {
    return !failure.isAnswer() && producer.isRepeatable();
  }

  private record PartRecorder(PendingUpload upload, Meter meter)
      implements Meter, ProduceTask.PartLog {
    @Override
    public void sent(long bytes) {
      meter.sent(bytes);
    }

    @Override
    public void timed(PartTimes part) {
      meter.timed(part);
    }

    @Override
    public void wrote(int index, Part part) {
      upload.wrote(index, new UploadTable.Written(part, part.crc32c()), /* elsewhere= */ false);
    }
  }
}
