package dev.barge.core.merging;

import dev.barge.core.list.Item;
import dev.barge.core.read.InputFiles;
import dev.barge.core.state.Fact;
import dev.barge.store.Algorithm;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Keeps merge records in the index. A target gains some with every run, and any of them may name a
 * file that the source has now.
 */
record RecordCache(MergeContext context) {
  /** Larger ones are in memory one at a time. */
  private static final int SMALL_BYTES = 64 * 1024;

  /** Larger ones are not worth their memory. */
  private static final long MAX_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** For a record: its version, a checksum and its text. */
  private static final Fact<String> RECORD = Fact.text("MERGE_RECORD");

  /** Like {@link MergeRecord#read}, with no request for a version that was read before. */
  MergeRecord.Header read(Item record, MergeRecord.Visitor visitor) throws StoreException {
    Entry entry = record.entry();
    if (entry.size() > MAX_BYTES
        || entry.version().isEmpty()
        || CoarseClock.settleMillis(record.store(), entry) > 0) {
      return MergeRecord.read(context.tasks(), record, visitor);
    }
    if (entry.size() <= SMALL_BYTES) {
      return MergeRecord.parse(record, new ByteArrayInputStream(bytesOf(record)), visitor);
    }
    synchronized (this) {
      MergeRecord.Header header =
          MergeRecord.parse(record, new ByteArrayInputStream(bytesOf(record)), visitor);
      context.ledger().index().commit();
      return header;
    }
  }

  private byte[] bytesOf(Item record) throws StoreException {
    String kept = context.ledger().index().get(RECORD, record.entry().path());
    if (kept != null) {
      byte[] bytes = kept.substring(kept.indexOf('\n') + 1).getBytes(StandardCharsets.UTF_8);
      if (kept.startsWith(seal(record, bytes))) {
        return bytes;
      }
    }
    byte[] bytes =
        InputFiles.read(context.tasks(), record, /* whole= */ true, InputStream::readAllBytes);
    String sealed = seal(record, bytes) + new String(bytes, StandardCharsets.UTF_8);
    context.ledger().index().putSoon(RECORD, record.entry().path(), sealed);
    return bytes;
  }

  /** A damaged index must not hide an input. */
  private static String seal(Item record, byte[] bytes) {
    return record.entry().version() + " " + Algorithm.CRC32C.of(bytes).hex() + "\n";
  }

  void forget(Item record) {
    context.ledger().index().forget(RECORD, record.entry().path());
  }
}
