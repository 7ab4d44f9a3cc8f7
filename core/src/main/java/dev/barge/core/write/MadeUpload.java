package dev.barge.core.write;

import dev.barge.core.list.Item;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.core.state.StateDirectory;
import dev.barge.core.state.UploadTable;
import dev.barge.store.Access;
import dev.barge.store.Attributes;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The upload of a file that is being made. The size is not known until the end, so it begins with a
 * guess. One such upload follows another if the file is made again.
 */
final class MadeUpload {
  /** An upload is laid out for a file that is this many times the guess at its content. */
  private static final int ROOM_TO_GROW = 4;

  /** A file that outgrows its layout is begun again, for this many times the size. */
  private static final int REGROWTH = 32;

  /** No store refuses to begin a file of this size. */
  static final long MAX_GUESS_BYTES = 4L << 40;

  private final Destination destination;
  private final TaskGroup tasks;
  private final Store target;
  private WriteSpec order;
  private ProduceTask.@Nullable Begun begun;
  private @Nullable Upload upload;
  private volatile boolean hasParts;
  private long leastGuessBytes = 1L << 30;

  MadeUpload(Destination destination, WriteSpec order) {
    this.destination = destination;
    this.tasks = destination.tasks();
    this.target = destination.store();
    this.order = order;
  }

  /** Whether a file that was laid out for a guess at its size could run out of parts. */
  static boolean outgrows(Store target, long guess, long size) {
    return size > guess
        && guess < MAX_GUESS_BYTES
        && target.traits().partBytes(size) > target.traits().partBytes(guess);
  }

  /** Null unless an upload is open. */
  ProduceTask.@Nullable Begun begun() {
    return begun;
  }

  /** The order may replace another file than the last one did. */
  void begin(WriteSpec current) throws StoreException {
    order = current;
    List<Item> inputs = order.producer().inputs();
    Item first = inputs.get(0);
    Attributes read = attributesOf(first);
    // A new file's inputs are examined if this turns out too open. Those of a replaced one cannot
    // be packed again.
    if (order.precondition().file() != null) {
      read =
          read.withAccess(
              Access.both(read.access(), accessOfObjects(inputs.subList(1, inputs.size()))));
    }
    List<String> state = new ArrayList<>();
    for (Item input : inputs) {
      read = read.withAccess(Access.both(read.access(), input.entry().access()));
      state.add(input.entry().path() + " " + input.entry().version());
    }
    Attributes attributes = order.attributes(read);
    String source =
        StateDirectory.digest(state) + " " + PendingUpload.state(first.entry(), attributes);
    UploadTable.Unfinished recorded = destination.uploads().at(order.path());
    if (recorded != null && recorded.source().equals(source)) {
      leastGuessBytes = Math.max(leastGuessBytes, recorded.size());
    }
    long guess =
        Math.min(
            MAX_GUESS_BYTES,
            Math.max(leastGuessBytes, ROOM_TO_GROW * order.producer().likelyBytes()));
    NewFile file = order.newFile(Math.max(guess, InputFiles.bytesOf(inputs)) | 1, attributes);
    PendingUpload.Open open = PendingUpload.open(destination, file, source, /* mayResume= */ true);
    Map<Integer, Part> parts = new HashMap<>();
    open.earlier().forEach((index, written) -> parts.put(index, written.part()));
    hasParts = !parts.isEmpty();
    upload = open.upload();
    begun =
        new ProduceTask.Begun(
            new SharedUpload(target, file, open.upload(), open.earlier()), file, parts);
  }

  private Attributes attributesOf(Item input) throws StoreException {
    return tasks
        .retrier()
        .call(input.uri(), attempt -> input.store().details(input.entry()))
        .attributes();
  }

  /** What all the inputs allow whose listings do not tell it. */
  private @Nullable Access accessOfObjects(List<Item> inputs) throws StoreException {
    List<Future<Optional<Access>>> asked = new ArrayList<>();
    for (Item input : inputs) {
      if (!input.store().traits().realDirectories()) {
        asked.add(tasks.lookUp(() -> Optional.ofNullable(attributesOf(input).access())));
      }
    }
    try {
      Access all = null;
      for (Future<Optional<Access>> one : asked) {
        all = Access.both(all, Threads.await(one).orElse(null));
      }
      return all;
    } finally {
      asked.forEach(one -> one.cancel(/* mayInterruptIfRunning= */ false));
    }
  }

  /** The file has outgrown the upload, if it had one. The next is laid out for more. */
  void outgrown() throws StoreException {
    if (begun != null) {
      leastGuessBytes = REGROWTH * begun.file().size();
      abort();
    }
  }

  /** The upload is taken up again, now that the file's size is known. */
  Receipt publish(ProduceTask.Result result) throws StoreException {
    Map<Integer, Part> parts = new HashMap<>();
    for (Part part : result.parts()) {
      parts.put(parts.size(), part);
    }
    NewFile file = order.newFile(result.size(), Objects.requireNonNull(begun).file().attributes());
    String token = Objects.requireNonNull(upload).token();
    Upload whole =
        tasks
            .retrier()
            .call(order.uri(), attempt -> Optional.ofNullable(target.resume(file, token, parts)))
            .orElseThrow(
                () ->
                    new StoreException(
                        StoreException.Kind.FAILED,
                        order.uri(),
                        "something else aborted the upload. Run again."));
    upload = whole;
    parts.forEach(this::record);
    Receipt receipt;
    try {
      receipt =
          PendingUpload.publish(
              destination, order.path(), whole, result.parts(), result.size(), result.crc32c());
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.PRECONDITION_FAILED) {
        // This fails with better advice if the job may not look.
        FileWrite.whatIsInTheWay(tasks, target, order.path());
      }
      throw e;
    }
    forget();
    return receipt;
  }

  void record(int index, Part part) {
    destination.uploads().wrote(order.path(), index, new UploadTable.Written(part, part.crc32c()));
    hasParts = true;
  }

  /** Whether a later run could go on from parts that are written. */
  boolean isWorthKeeping() {
    return upload != null && hasParts && destination.uploads().remembers();
  }

  void abort() throws StoreException {
    Upload open = upload;
    if (open != null) {
      tasks.retrier().cleanUp(order.uri(), attempt -> open.abortIfAllowed());
      destination.uploads().ended(order.path());
      forget();
    }
  }

  private void forget() {
    upload = null;
    begun = null;
  }
}
