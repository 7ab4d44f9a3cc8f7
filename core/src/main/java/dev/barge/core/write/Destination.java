package dev.barge.core.write;

import dev.barge.core.attributes.AttributePolicy;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.UploadTable;
import dev.barge.store.Attributes;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Precondition;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where files are written, and with what.
 *
 * @param owner marks the work files
 * @param durable files must be on disk before they count as copied
 */
public record Destination(
    TaskGroup tasks,
    Store store,
    Progress progress,
    UploadTable uploads,
    String owner,
    boolean durable) {

  /** The same, for copies that are not part of the job's counts. */
  public Destination uncounted() {
    return new Destination(tasks, store, new Progress(), uploads, owner, durable);
  }

  /** The same, in another store. */
  public Destination in(Store other) {
    return new Destination(tasks, other, progress, uploads, owner, durable);
  }

  /** Takes up a recorded upload, or returns null if the store no longer can. */
  @Nullable Upload resume(NewFile file, UploadTable.Unfinished recorded) throws StoreException {
    Map<Integer, Part> parts = partsOf(recorded);
    return tasks
        .retrier()
        .callNullable(
            store.uri(file.path()), attempt -> store.resume(file, recorded.token(), parts));
  }

  /** Removes a recorded upload from the store and from the journal. */
  public void discard(UploadTable.Unfinished recorded) throws StoreException {
    Upload upload =
        resume(
            new NewFile(recorded.path(), recorded.size(), Attributes.of(null), owner, durable),
            recorded);
    if (upload != null) {
      tasks.perform(store.uri(recorded.path()), attempt -> upload.abort());
    }
    uploads.ended(recorded.path());
  }

  Map<Integer, Part> partsOf(UploadTable.Unfinished recorded) {
    Map<Integer, Part> parts = new HashMap<>();
    uploads.parts(recorded.path()).forEach((index, written) -> parts.put(index, written.part()));
    return parts;
  }

  public WriteSpec spec(String path, AttributePolicy attributes, Precondition precondition) {
    return new WriteSpec(store, path, attributes, owner, durable, precondition);
  }
}
