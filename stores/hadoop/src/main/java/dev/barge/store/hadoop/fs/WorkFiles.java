package dev.barge.store.hadoop.fs;

import static dev.barge.store.hadoop.fs.VolumeErrors.during;

import dev.barge.store.Access;
import dev.barge.store.Algorithm;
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
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.HadoopSupport;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.jspecify.annotations.Nullable;

/** Writes hidden files, checks their content, and only then renames them into place. */
final class WorkFiles {
  /** HDFS's limit on blocks, and a fair one on the files of one concat. */
  private static final long MAX_PIECES = 10_000;

  private final Volume volume;
  private final String root;
  private final Versions versions;
  private final Replacer replacer;
  private final VolumeAttributes attributes;
  private final RequestGate gate;

  /** A work file whose content is known to be right. */
  record Checked(Entry entry, Verification how) {}

  WorkFiles(Volume volume, String root, Versions versions, RequestGate gate) {
    this.volume = volume;
    this.root = root;
    this.versions = versions;
    this.replacer = new Replacer(volume, root, versions, gate);
    this.attributes = new VolumeAttributes(volume, root);
    this.gate = gate;
  }

  RequestGate gate() {
    return gate;
  }

  String uri(NewFile file) {
    return root + file.path();
  }

  /** Unless it is preserved: the usual block size, or the multiple of it that a huge file needs. */
  private long blockBytes(NewFile file) throws IOException {
    long usual = Math.max(1, volume.blockBytes(Names.parent(file.path())));
    Long preserved = file.attributes().preserved().number(Attribute.BLOCKSIZE);
    return preserved != null
        ? preserved
        : usual * Math.max(1, divideUp(divideUp(file.size(), usual), MAX_PIECES));
  }

  /** Whole blocks, so that no short one is left inside a file. */
  long partBytes(NewFile file) throws IOException {
    ErasureCodingPolicy coding = HadoopSupport.policy(file.attributes().preserved());
    long block = blockBytes(file) * (coding == null ? 1 : coding.getNumDataUnits());
    return divideUp(VolumeStore.MIN_PART_BYTES, block) * block;
  }

  private static long divideUp(long amount, long unit) {
    return (amount + unit - 1) / unit;
  }

  private Volume.Layout layout(NewFile file) throws IOException {
    return new Volume.Layout(
        Access.fileMode(file.attributes().access()),
        blockBytes(file),
        file.attributes().preserved(),
        file.durable());
  }

  Verification create(NewFile file, String work, Payload content) throws StoreException {
    try {
      return during(uri(file), () -> volume.create(work, layout(file), content));
    } catch (StoreException e) {
      throw HadoopSupport.blameLayout(e, file.attributes().preserved());
    }
  }

  Checked write(NewFile file, String work, Payload content) throws IOException {
    Verification how = create(file, work, content);
    // A router may take a new file for one with the same id in another subcluster.
    boolean routed = volume.isBehindRouter(work);
    if (routed && content.length() == 0 && volume.isOpen(work)) {
      throw StoreException.damaged(uri(file), "an empty file", "an open one");
    }
    Entry written = requireLength(file, work, content.length());
    if (file.attributes().preserved().unmetBy(written.listed()).contains(Attribute.EC)) {
      throw Attribute.EC.cannotKeep(
          uri(file),
          "a file written this way gets its directory's policy, which is another. Write to hdfs://,"
              + " or run again if this job gives the directory that policy, which it does last.");
    }
    return how != Verification.NONE && !(routed && how == Verification.DATANODE_CRC)
        ? new Checked(written, how)
        : require(file, written, content.checksum(Algorithm.CRC32C));
  }

  Entry requireLength(NewFile file, String work, long length) throws IOException {
    Entry entry = volume.status(work);
    if (entry == null || entry.size() != length) {
      throw StoreException.damaged(
          uri(file), length + " bytes", entry == null ? "no file" : entry.size());
    }
    return entry;
  }

  /** The work file as the store's own listing would show it. */
  Entry toRead(NewFile file, String work, long length) throws IOException {
    return versions.of(requireLength(file, work, length));
  }

  Checked require(NewFile file, Entry work, Checksum crc32c) throws IOException {
    Verification how = compare(work, crc32c);
    if (how == Verification.NONE) {
      throw StoreException.damaged(uri(file), crc32c, "other bytes on reading back");
    }
    return new Checked(work, how);
  }

  /** How the file was shown to have this CRC32C; {@code NONE} if it has another. */
  Verification compare(Entry file, Checksum crc32c) throws IOException {
    if (file.size() > 0 && crc32c.equals(volume.crc(file.path()))) {
      return Verification.SERVER_CRC32C;
    }
    return readsBack(file, ByteRange.whole(file), crc32c)
        ? Verification.READ_BACK
        : Verification.NONE;
  }

  boolean readsBack(Entry file, ByteRange range, Checksum crc32c) throws IOException {
    InputStream in = range.length() == 0 ? InputStream.nullInputStream() : volume.open(file, range);
    return ReadBack.crc32c(in, range.length(), gate).equals(crc32c);
  }

  Receipt publish(NewFile file, Checked work) throws IOException {
    Preserved preserved = file.attributes().preserved();
    Entry written = work.entry();
    if (!preserved.has(Attribute.MODE)
        && restoreGroupAccess(written, file.attributes().access())
        && !preserved.isEmpty()) {
      written = attributes.present(written);
    }
    written = attributes.give(file, written);
    Entry published = written.at(file.path());
    if (!replacer.move(written.path(), file.path(), file.precondition())) {
      published = requireLength(file, file.path(), written.size());
      if (!published.listed().equals(written.listed())) {
        published = attributes.giveAgain(file, published, written.modifiedMillis());
      }
    }
    return new Receipt(work.how(), versions.of(published).version());
  }

  /** For a work file that is gone: an earlier try may have renamed it, and lost the reply. */
  Receipt publishedEarlier(NewFile file, Checksum crc32c) throws IOException {
    Checked found = require(file, requireLength(file, file.path(), file.size()), crc32c);
    return new Receipt(found.how(), versions.of(found.entry()).version());
  }

  /** Returns whether there was any to restore. */
  boolean restoreGroupAccess(Entry created, @Nullable Access wanted) throws IOException {
    Access has = created.access();
    if (wanted == null
        || has == null
        || wanted.groupOnlyBits() == 0
        || !Objects.equals(has.group(), wanted.group())) {
      return false;
    }
    volume.widen(Names.withoutSlash(created.path()), has.mode(), wanted.groupOnlyBits());
    return true;
  }

  /** A missing file is no error, but file systems answer false for one that stays, too. */
  void delete(String path) throws StoreException {
    boolean gone =
        during(
            root + path,
            () -> {
              try {
                return volume.delete(path) || volume.status(path) == null;
              } catch (FileNotFoundException e) {
                return true;
              }
            });
    if (!gone) {
      throw new StoreException(
          Kind.FAILED, root + path, "the file system did not delete it. Check the permissions.");
    }
  }

  /** Removes a work file after a failure, which may have been an interruption. */
  void discard(String work, Exception failure) {
    boolean interrupted = Thread.interrupted();
    try {
      delete(work);
    } catch (StoreException cleanup) {
      failure.addSuppressed(cleanup);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
