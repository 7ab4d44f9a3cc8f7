package dev.barge.store.azure;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import java.time.DateTimeException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The CRC32C that Barge leaves in a blob's metadata. Other tools keep metadata while they change
 * content, so it names the write that it belongs to, and counts for nothing after any other.
 *
 * @param deadlineSeconds by the server's clock; a blob that was modified later is not that write
 * @param inBlocks whether the blob was committed from blocks, and not put whole
 * @param mark in hex, the {@link BlockList#digest} of its blocks, or else its MD5
 */
record Crc32cSeal(Checksum crc32c, long size, long deadlineSeconds, boolean inBlocks, String mark) {
  // Users' containers hold the name and the form, so they can never change.
  static final String NAME = "bargeseal";
  private static final Pattern FORM =
      Pattern.compile("([0-9a-f]{8}):(\\d{1,18}):(\\d{1,18}):(md5|blocks):([0-9a-f]{32})");

  static final int MAX_BYTES = 100;

  /** A write that takes longer leaves a seal that is ignored, which costs only reading. */
  private static final long WRITE_SECONDS = 60;

  static Crc32cSeal ofWhole(Checksum crc32c, long size, Checksum md5, ServerClock clock) {
    return new Crc32cSeal(crc32c, size, clock.nowSeconds() + WRITE_SECONDS, false, md5.hex());
  }

  static Crc32cSeal ofBlocks(Checksum crc32c, long size, BlockList blocks, ServerClock clock) {
    return new Crc32cSeal(crc32c, size, clock.nowSeconds() + WRITE_SECONDS, true, blocks.digest());
  }

  Map<String, String> header() {
    return Map.of(
        BlobMetadata.PREFIX + NAME,
        crc32c.hex()
            + ":"
            + size
            + ":"
            + deadlineSeconds
            + (inBlocks ? ":blocks:" : ":md5:")
            + mark);
  }

  /** A blob's seal, unless its other headers show that it has been written since. */
  static @Nullable Crc32cSeal intact(
      Map<String, String> headers, long size, @Nullable Checksum md5) {
    Matcher form = FORM.matcher(headers.getOrDefault(BlobMetadata.PREFIX + NAME, ""));
    if (!form.matches()) {
      return null;
    }
    Crc32cSeal seal =
        new Crc32cSeal(
            new Checksum(Algorithm.CRC32C, form.group(1)),
            Long.parseLong(form.group(2)),
            Long.parseLong(form.group(3)),
            form.group(4).equals("blocks"),
            form.group(5));
    boolean sameMd5 = seal.inBlocks ? md5 == null : md5 != null && md5.hex().equals(seal.mark);
    return seal.size == size && sameMd5 && seal.covers(headers.get("last-modified")) ? seal : null;
  }

  private boolean covers(@Nullable String modified) {
    try {
      return modified != null && ServerClock.parseMillis(modified) / 1000 <= deadlineSeconds;
    } catch (DateTimeException e) {
      return false;
    }
  }

  /** Whether a blob with these committed blocks can be the sealed write. */
  boolean fits(BlockList committed) {
    return inBlocks ? committed.digest().equals(mark) : committed.blocks().isEmpty();
  }
}
