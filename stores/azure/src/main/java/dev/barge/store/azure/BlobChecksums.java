package dev.barge.store.azure;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a blob's headers claim about its content, and how much of that can be believed. Azure
 * computes an MD5 only for a blob that is put whole, and stores any other unchecked.
 */
record BlobChecksums(@Nullable Crc32cSeal seal, @Nullable Checksum md5) {
  static final BlobChecksums NONE = new BlobChecksums(null, null);

  private static final Pattern MD5 = Pattern.compile("[A-Za-z0-9+/]{22}==");

  static BlobChecksums of(Entry file, Map<String, String> headers) {
    if (!"BlockBlob".equals(headers.get("x-ms-blob-type"))) {
      // The others are changed in place, and keep all their properties.
      return NONE;
    }
    String text = headers.getOrDefault("content-md5", "");
    Checksum md5 = MD5.matcher(text).matches() ? Checksum.ofBase64(Algorithm.MD5, text) : null;
    return new BlobChecksums(Crc32cSeal.intact(headers, file.size(), md5), md5);
  }

  /** To check a download by. If an MD5 is stale, the caller finds that out by reading twice. */
  List<Checksum> claimed() {
    return Stream.of(seal == null ? null : seal.crc32c(), md5).filter(Objects::nonNull).toList();
  }

  /** Without a seal that the blob's committed blocks belie. Null is for blocks that are unknown. */
  BlobChecksums against(@Nullable BlockList committed) {
    return seal == null || committed == null || seal.fits(committed)
        ? this
        : new BlobChecksums(null, md5);
  }

  /**
   * To call two files equal by, with no byte read. Only an archived blob need not show blocks. In a
   * hierarchical account, a file that came by the Data Lake API or NFS shows none either.
   */
  List<Checksum> proven(@Nullable BlockList committed, boolean archived, boolean hierarchical) {
    if (committed == null && !archived) {
      return List.of();
    }
    BlobChecksums left = against(committed);
    boolean putWhole = !hierarchical && committed != null && committed.blocks().isEmpty();
    return left.seal != null || putWhole ? left.claimed() : List.of();
  }
}
