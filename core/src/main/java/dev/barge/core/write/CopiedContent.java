package dev.barge.core.write;

import dev.barge.core.attributes.FileAttributes;
import dev.barge.core.compare.Comparison;
import dev.barge.core.compare.Verdict;
import dev.barge.core.list.Item;
import dev.barge.core.read.SourceCheck;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.NewFile;
import dev.barge.store.Receipt;
import dev.barge.store.ServerSideCopy;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** A source's own bytes. The server copies them if it can, and a large file goes in parts. */
public final class CopiedContent implements Content {
  private final Destination destination;
  private final TaskGroup tasks;
  private final Item source;
  private final FileMeter meter;
  private final PrefixReuse reuse;
  private final SourceCheck sourceCheck;

  /** Only the first send is left to the server. */
  private boolean byServer;

  private boolean needsUpload;
  private boolean inParts;

  /** The source's best checksum, if it has any and goes in parts. */
  private @Nullable Checksum stored;

  public CopiedContent(Destination destination, Item source, FileMeter meter, PrefixReuse reuse) {
    this.destination = destination;
    this.tasks = destination.tasks();
    this.source = source;
    this.meter = meter;
    this.reuse = reuse;
    this.sourceCheck = new SourceCheck(source);
    this.byServer = ServerSideCopy.canCopy(source.store(), destination.store());
  }

  @Override
  public String uri() {
    return source.uri();
  }

  @Override
  public long size() {
    return source.entry().size();
  }

  private boolean isOneServerCopy() {
    return byServer && size() <= destination.store().traits().parts().copyAboveBytes();
  }

  private boolean isLarge() {
    return size() > destination.store().traits().parts().aboveBytes();
  }

  @Override
  public @Nullable PendingUpload openUpload(WriteSpec spec, boolean onlyWhole)
      throws StoreException {
    needsUpload = false;
    inParts = false;
    if (onlyWhole || !isLarge() || isOneServerCopy()) {
      return null;
    }
    CopySpec copy = new CopySpec(source, spec);
    Details details = tasks.details(source.store(), source.entry());
    stored = details.bestChecksum();
    NewFile file = copy.newFile(tasks.call(uri(), attempt -> copy.attributesIn(details)));
    return PendingUpload.open(
        destination,
        file,
        PendingUpload.state(source.entry(), file.attributes()),
        /* mayResume= */ !source.entry().version().isEmpty());
  }

  @Override
  public Promise<Sent> send(WriteSpec spec, @Nullable PendingUpload upload) {
    CopySpec copy = new CopySpec(source, spec);
    inParts = upload != null;
    Promise.Start<Sent> sending =
        upload != null
            ? new PartCopy(destination, copy, upload, meter, reuse, sourceCheck, stored, byServer)
                ::run
            : isOneServerCopy() ? () -> copyByServer(copy) : () -> sendWhole(copy);
    byServer = false;
    return Promise.start(sending);
  }

  private Promise<Sent> copyByServer(CopySpec copy) {
    return tasks
        .run(new ServerCopy(copy), meter)
        .then(
            result -> {
              Receipt receipt = result.receipt();
              if (receipt != null) {
                return Promise.of(Sent.whole(receipt));
              }
              if (copy.write().attributePolicy().replacement() != null) {
                throw StoreException.invalid(
                    copy.write().uri(), "the server cannot change its metadata.");
              }
              // The server has refused, and FileWrite sends a large file again, in parts.
              needsUpload = isLarge();
              return needsUpload
                  ? Promise.failed(StoreException.invalid(uri(), "must be sent in parts."))
                  : sendWhole(copy);
            });
  }

  private Promise<Sent> sendWhole(CopySpec copy) {
    return tasks
        .run(new WholeWrite(copy), meter)
        .map(
            result -> {
              FileAttributes preserving = copy.write().attributePolicy().preserving();
              if (preserving != null) {
                preserving.writtenWith(result.preserved());
              }
              return Sent.whole(result.receipt());
            });
  }

  @Override
  public Promise<Verdict> compare(Comparison comparison) {
    return comparison.with(source);
  }

  @Override
  public boolean needsOtherUpload() {
    return needsUpload;
  }

  @Override
  public boolean isRetriedByItself() {
    return !inParts;
  }

  /** Credentials that expire are refused like any others. */
  @Override
  public boolean canResumeAfter(StoreException failure) {
    return !failure.isAnswer() || failure.kind() == StoreException.Kind.DENIED;
  }
}
