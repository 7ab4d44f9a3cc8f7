package dev.barge.store.s3;

import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A multipart upload, with a CRC32C of the whole object where the server takes one. */
final class Crc32cUpload extends S3Upload {
  private final Crc32cUploader put;

  private final boolean withCrc32c;
  private volatile boolean crc32cConfirmed;

  Crc32cUpload(Crc32cUploader put, NewFile file, OpenUpload open) {

    super(put, file, open);
    this.put = put;

    this.withCrc32c = open.withCrc32c();
    this.crc32cConfirmed = open.crc32cConfirmed();
  }

  @Override
  protected StoredPart asStored(Part part) {
    return new StoredPart(part.token(), part.crc32c().base64());
  }

  @Override
  @Nullable String listedChecksum(Xml part) {
    return part.text("ChecksumCRC32C");
  }

  @Override
  protected Part send(int index, Payload content) throws StoreException {
    Crc32cUploader.Result result = sendChecked(index, content);
    if (result.verification() == Verification.SERVER_CRC32C) {
      crc32cConfirmed = true;
    }
    return new Part(
        content.length(), content.checksum(Algorithm.CRC32C), result.etag(), result.verification());
  }

  /**
   * Until the server has shown that it checks the CRC, MD5 goes too, unless it refuses the two
   * together.
   */
  private Crc32cUploader.Result sendChecked(int index, Payload content) throws StoreException {
    boolean withMd5 = !crc32cConfirmed;
    try {
      return put.send(partRequest(index), content, withCrc32c, withMd5);
    } catch (StoreException e) {
      if (!withCrc32c || !withMd5 || !Crc32cUploader.refusesChecksums(e)) {
        throw e;
      }
    }
    try {
      return put.send(partRequest(index), content, /* withCrc32c= */ true, /* withMd5= */ false);
    } catch (StoreException e) {
      if (!Crc32cUploader.refusesChecksums(e)) {
        throw e;
      }
    }
    return put.send(partRequest(index), content, /* withCrc32c= */ false, /* withMd5= */ true);
  }

  @Override
  public @Nullable Part copy(int index, Store source, Entry from, ByteRange range)
      throws StoreException {
    return withCrc32c
        ? put.serverCopy.part(partRequest(index), (S3Store) source, from, range, etag -> null)
        : null;
  }

  @Override
  List<Checksum> partClaims(List<Part> parts) {
    return withCrc32c && serverChecks(parts)
        ? parts.stream().map(Part::crc32c).toList()
        : List.of();
  }

  /** Another process may have written the parts, so their receipts must tell. */
  private boolean serverChecks(List<Part> parts) {
    return crc32cConfirmed
        || parts.stream().anyMatch(part -> part.verification() == Verification.SERVER_CRC32C);
  }

  @Override
  Map<String, String> claims(Checksum crc32c) {
    return withCrc32c
        ? Map.of(
            ObjectHeaders.CRC32C,
            crc32c.base64(),
            "x-amz-checksum-type",
            "FULL_OBJECT",
            "x-amz-mp-object-size",
            Long.toString(file.size()))
        : Map.of();
  }

  @Override
  Receipt receipt(Xml result, Map<String, String> headers, List<Part> parts, Checksum crc32c) {
    String stored = result.child("ChecksumCRC32C").text();
    // A checksum made from the parts' checksums ends in "-N", and compares with nothing.
    boolean differs = !stored.isEmpty() && !stored.contains("-") && !stored.equals(crc32c.base64());
    return new Receipt(
        differs ? Verification.NONE : Part.weakest(parts), Etags.unquote(result.text("ETag")));
  }

  @Override
  @Nullable Verification proof(Map<String, String> headers, List<Part> parts, Checksum crc32c) {
    if (bucket.headers.checksums(headers).contains(crc32c)) {
      return Verification.STORED_CHECKSUMS;
    }
    if (Etags.in(headers).equals(etagOf(parts))) {
      return Verification.SERVER_MD5;
    }
    // Some servers check each part, and keep only a checksum of the parts' checksums.
    return !serverChecks(parts) || headers.getOrDefault(ObjectHeaders.CRC32C, "").contains("-")
        ? Verification.NONE
        : null;
  }

  /** The MD5 of the parts' MD5s, and their count. Null unless each part's ETag is its MD5. */
  private static @Nullable String etagOf(List<Part> parts) {
    StringBuilder md5s = new StringBuilder();
    for (Part part : parts) {
      if (part.verification() != Verification.SERVER_MD5) {
        return null;
      }
      md5s.append(Etags.unquote(part.token()));
    }
    return Algorithm.MD5.of(HexFormat.of().parseHex(md5s)).hex() + "-" + parts.size();
  }
}
