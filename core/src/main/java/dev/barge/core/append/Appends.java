package dev.barge.core.append;

import dev.barge.core.execute.Sender;
import dev.barge.core.execute.TargetFile;
import dev.barge.core.list.Item;
import dev.barge.core.read.Checksums;
import dev.barge.core.runtime.Promise;
import dev.barge.core.state.Fact;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends the tail of a file whose copy is proven equal to its start, and any other file whole. It
 * keeps what the files of a pass share: the checksums of earlier copies, and what was said.
 */
public final class Appends implements Sender {
  /** One 32-bit CRC is no proof for a file that is known to have changed, but two are. */
  static final Algorithm SECOND_SUM = Algorithm.CRC32;

  /** For a copy that may be appended to: two checksums, and the version that they are of. */
  private static final Fact<String> SUMS = Fact.text("SUMS");

  private final FileIndex index;
  private final TargetNotes notes;
  private final Consumer<String> notices;
  private final Set<String> told = ConcurrentHashMap.newKeySet();

  public Appends(FileIndex index, TargetNotes notes, Consumer<String> notices) {
    this.index = index;
    this.notes = notes;
    this.notices = notices;
  }

  @Override
  public Promise<Receipt> send(TargetFile file) throws StoreException {
    return new GrownFile(this, file).send();
  }

  /** Names only the first file of each cause, since there may be millions. */
  void sentWhole(String uri, String cause, String detail) {
    if (told.add(cause)) {
      notices.accept(uri + " and any like it are sent whole, since " + cause + detail);
    }
  }

  /** After a kill, the longer copy must not pass for someone else's work. */
  void beforeAppending(Item source, Entry copy) {
    index.put(
        source.name(),
        IndexRow.doubtful(source.entry().version(), "", copy.version())
            .with(IndexRow.Status.APPENDING));
    index.commit();
  }

  /** Spares the next job the reading of this version. */
  void remember(String name, String version, Checksums sums) {
    if (!version.isEmpty()
        && sums.crc32c().algorithm() == Algorithm.CRC32C
        && Checksums.isSecondCrc(sums.wanted().algorithm())) {
      index.putSoon(SUMS, name, sums.crc32c().text() + " " + sums.wanted().text() + " " + version);
    }
  }

  @Nullable Checksums recall(String name, Entry copy) {
    String[] fields = String.valueOf(index.get(SUMS, name)).split(" ", 3);
    if (fields.length < 3 || !fields[2].equals(copy.version()) || notes.differs(copy)) {
      return null;
    }
    Checksum crc32c = Checksum.parse(fields[0]);
    Checksum second = Checksum.parse(fields[1]);
    return crc32c == null || second == null || !Checksums.isSecondCrc(second.algorithm())
        ? null
        : new Checksums(copy.size(), crc32c, second);
  }
}
