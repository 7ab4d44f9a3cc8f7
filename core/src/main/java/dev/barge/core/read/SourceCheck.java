package dev.barge.core.read;

import dev.barge.core.list.Item;
import dev.barge.store.Checksum;
import dev.barge.store.StoreException;
import org.jspecify.annotations.Nullable;

/** Holds the reads of one source against the checksum that its store has. */
public final class SourceCheck {
  private final Item source;
  private volatile @Nullable Checksum doubted;

  public SourceCheck(Item source) {
    this.source = source;
  }

  /** If two reads agree with each other and not with an ETag, it only looked like an MD5. */
  public void require(Checksum stored, Checksums read) throws StoreException {
    if (read.wanted().equals(stored)
        || (!stored.algorithm().provesDifference() && read.crc32c().equals(doubted))) {
      return;
    }
    doubted = read.crc32c();
    throw StoreException.damaged(source.uri(), stored, read.wanted());
  }
}
