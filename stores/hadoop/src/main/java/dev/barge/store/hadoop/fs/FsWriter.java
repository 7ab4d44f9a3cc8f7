package dev.barge.store.hadoop.fs;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.metadata.Layouts;
import dev.barge.store.hadoop.metadata.Versions;
import dev.barge.store.hadoop.write.AppendUpload;
import dev.barge.store.hadoop.write.ConcatUpload;
import dev.barge.store.hadoop.write.FileOperations;
import dev.barge.store.hadoop.write.WorkFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Work files in an {@link FsAdapter}, where only looking and reading back show what was done. */
final class FsWriter extends WorkFiles {

  private final FsAdapter fs;

  private final Versions versions;
  private final RenameCommitter committer;
  private final FsAttributes attributes;
  private final ConcatProbe joinProbe;

  FsWriter(
      FsAdapter fs, String root, Versions versions, ConcatProbe.JoinMethod best, RequestGate gate) {
    super(fs, root, gate);
    this.fs = fs;

    this.versions = versions;
    this.committer = new RenameCommitter(fs, root, versions, gate);
    this.attributes = new FsAttributes(fs, root);
    this.joinProbe = new ConcatProbe(fs, this, best);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return translating(
        file,
        () -> {
          long partBytes = appendBytes(file);
          return switch (joinProbe.methodFor(file)) {
            case CONCAT -> new ConcatUpload(this, file, partBytes, Map.of());
            case APPEND -> new AppendUpload(this, file, file.newWorkFile(), partBytes);
            case NONE -> new ConcatUpload(this, file, file.size(), Map.of());
          };
        });
  }

  @Override
  protected long appendBytes(NewFile file) throws IOException {
    return Layouts.wholeBlocks(
        MIN_PART_BYTES, blockBytes(file), Layouts.policy(file.attributes().preserved()));
  }

  private long blockBytes(NewFile file) throws IOException {
    return Layouts.blockBytes(file, Math.max(1, fs.blockBytes(Names.parent(file.path()))));
  }

  @Override
  protected Verification create(NewFile file, String work, Payload content) throws StoreException {
    Preserved preserved = file.attributes().preserved();
    int mode = Access.fileMode(file.attributes().access());
    try {
      return translating(
          file,
          () ->
              fs.create(
                  work,
                  new FsAdapter.Layout(mode, blockBytes(file), preserved, file.durable()),
                  content));
    } catch (StoreException e) {
      throw Layouts.explain(e, preserved);
    }
  }

  @Override
  protected Checked write(NewFile file, String work, Payload content) throws IOException {
    Checked written = super.write(file, work, content);
    if (file.attributes().preserved().unmetBy(written.entry().listed()).contains(Attribute.EC)) {
      throw Attribute.EC.cannotKeep(
          uri(file),
          "a file written this way gets its directory's policy, which is another. Write to hdfs://,"
              + " or run again if this job gives the directory that policy, which it does last.");
    }
    return written;
  }

  @Override
  protected void append(NewFile file, String work, ByteRange range, FileOperations.Content content)
      throws IOException {
    fs.append(work, file.durable(), range.length(), content);
  }

  @Override
  protected boolean checksAppends() {
    return false;
  }

  @Override
  protected boolean hasIndexedParts() {
    return true;
  }

  @Override
  protected Entry asListed(Entry work) {
    return versions.of(work);
  }

  @Override
  protected StoreException translate(String uri, Throwable failure) {
    return FsErrors.explain(uri, failure);
  }

  @Override
  protected Receipt findPublished(NewFile file, @Nullable Checked work, Checksum crc32c)
      throws IOException {
    Checked found = require(file, requireLength(file, file.path(), file.size()), crc32c);
    return new Receipt(found.how(), versions.of(found.entry()).version());
  }

  @Override
  protected Receipt publish(NewFile file, Checked work) throws IOException {
    Preserved preserved = file.attributes().preserved();
    Entry written = work.entry();
    if (!preserved.has(Attribute.MODE)
        && restoreGroupAccess(written, file.attributes().access())
        && !preserved.isEmpty()) {
      written = attributes.present(written);
    }
    written = attributes.applyToNew(file, written);
    Entry published = written.at(file.path());
    if (!committer.move(written.path(), file.path(), file.precondition())) {
      published = requireLength(file, file.path(), written.size());
      if (!published.listed().equals(written.listed())) {
        published = attributes.reapply(file, published, written.modifiedMillis());
      }
    }
    return new Receipt(work.how(), versions.of(published).version());
  }

  /** File systems answer false both for a missing file and for one that stays. */
  @Override
  public void delete(String path) throws StoreException {
    boolean gone =
        translating(
            root + path,
            () -> {
              try {
                return fs.delete(path) || fs.status(path) == null;
              } catch (FileNotFoundException e) {
                return true;
              }
            });
    if (!gone) {
      throw StoreException.failed(
          root + path, "the file system did not delete it. Check the permissions.");
    }
  }
}
