package dev.barge.core.execute;

import dev.barge.core.list.Item;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.Promise;
import dev.barge.core.write.Producer;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.SharedReads;
import dev.barge.store.Store;
import dev.barge.store.Traits;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Map;

/** Changes nothing, and counts the requests that this spares. Its receipts prove nothing. */
public record DryRunWriter(Store target, Progress progress) implements TargetWriter {
  private static final Receipt NOTHING = new Receipt(Verification.NONE, "");

  @Override
  public boolean writes() {
    return false;
  }

  @Override
  public Promise<Receipt> copy(TargetFile file) {
    Item source = file.source();
    Traits from = source.store().traits();
    Traits to = target.traits();
    long size = source.entry().size();
    boolean byServer = ServerSideCopy.canCopy(source.store(), target);
    boolean split = size > (byServer ? to.parts().copyAboveBytes() : to.parts().aboveBytes());
    long parts = split ? ByteRange.whole(source.entry()).pieceCount(to.partBytes(size)) : 1;
    // A file in parts is looked at, or begun and published, before and after them.
    progress.requested(
        (byServer ? 0 : parts * SharedReads.requestsToRead(source.store(), source.entry()))
            + (split && from.isRemote() ? 2 : 0),
        parts * to.requests().toWrite() + (split && to.isRemote() ? 2 : 0));
    return Promise.of(NOTHING);
  }

  @Override
  public Promise<Produced> produce(TargetFile file, Producer producer, Map<String, String> tags) {
    Traits to = target.traits();
    long bytes = InputFiles.bytesOf(producer.inputs());
    long writes =
        (bytes > to.parts().aboveBytes() ? 2 + bytes / to.partBytes(bytes) : 1)
            + (producer.hasCompanion() ? 1 : 0);
    progress.requested(
        producer.inputs().stream()
            .mapToLong(input -> SharedReads.requestsToRead(input.store(), input.entry()))
            .sum(),
        writes * to.requests().toWrite());
    return Promise.of(
        new Produced(Entry.file(file.path(), bytes, 0, "", null), NOTHING, List.of()));
  }

  @Override
  public Promise<AttributeUpdate.Result> update(
      Entry copy, Promise.Start<AttributeUpdate.Result> update) {
    progress.requested(0, target.traits().isRemote() ? 2 : 0);
    return Promise.of(new AttributeUpdate.Result(copy, true));
  }

  @Override
  public void createDirectory(Directory directory) {
    progress.requested(0, target.traits().isRemote() ? 1 : 0);
  }
}
