package dev.barge.store.s3;

import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A multipart upload that is checked by the CRC-64 that the server reports, of each part and then
 * of the whole. A part's token is its CRC-64 in hex, a colon and its ETag.
 */
final class Crc64Upload extends S3Upload {
  private final Crc64Uploader put;

  private volatile @Nullable Boolean sourceHasCrc64;

  Crc64Upload(Crc64Uploader put, NewFile file, OpenUpload open) {

    super(put, file, open);
    this.put = put;
  }

  private static String token(Checksum crc64, String etag) {
    return crc64.hex() + ":" + etag;
  }

  private static String etag(Part part) {
    return part.token().substring(part.token().indexOf(':') + 1);
  }

  private static String crc64Hex(Part part) {
    return part.token().substring(0, part.token().indexOf(':'));
  }

  private static Checksum crc64(List<Part> parts) {
    Checksum whole = Algorithm.CRC64XZ.newHasher().finish();
    for (Part part : parts) {
      whole = whole.followedBy(new Checksum(Algorithm.CRC64XZ, crc64Hex(part)), part.length());
    }
    return whole;
  }

  @Override
  protected StoredPart asStored(Part part) {
    return new StoredPart(Etags.quote(etag(part)), crc64Hex(part));
  }

  @Override
  @Nullable String listedChecksum(Xml part) {
    Checksum crc64 = ObjectHeaders.parseCrc64(part.text("HashCrc64ecma"));
    return crc64 == null ? null : crc64.hex();
  }

  @Override
  protected Part send(int index, Payload content) throws StoreException {
    Crc64Uploader.Result result = put.part(partRequest(index), content);
    if (result.isDamaged()) {
      throw StoreException.damaged(uri, result.sent(), Objects.requireNonNull(result.reported()));
    }
    return new Part(
        content.length(),
        content.checksum(Algorithm.CRC32C),
        token(result.sent(), result.etag()),
        result.verification());
  }

  @Override
  public @Nullable Part copy(int index, Store source, Entry from, ByteRange range)
      throws StoreException {
    Boolean checkable = sourceHasCrc64;
    if (checkable == null) {
      List<Checksum> stored = source.provenDetails(from).checksums();
      checkable = !stored.isEmpty() && stored.get(0).algorithm() == Algorithm.CRC64XZ;
      sourceHasCrc64 = checkable;
    }
    // Copied parts have only a CRC-64, which proves nothing unless the source has one too.
    Part part =
        checkable
            ? put.serverCopy.part(
                partRequest(index), (S3Store) source, from, range, etag -> listedCrc64(index, etag))
            : null;
    return part == null
        ? null
        : new Part(
            part.length(),
            part.crc32c(),
            token(part.crc32c(), Etags.unquote(part.token())),
            part.verification());
  }

  /** OSS tells a copied part's CRC-64 only in the list of parts. */
  private @Nullable Checksum listedCrc64(int index, String etag) throws StoreException {
    Request request =
        bucket
            .encodingKey(open.request("GET"))
            .query("part-number-marker", index)
            .query("max-parts", "1");
    List<Xml> listed =
        OrNull.ifDenied(
            () -> bucket.xml(request, "ListPartsResult", (result, reply) -> result.children()));
    for (Xml part : listed == null ? List.<Xml>of() : listed) {
      if (Etags.unquote(part.text("ETag")).equals(Etags.unquote(etag))) {
        return ObjectHeaders.parseCrc64(part.text("HashCrc64ecma"));
      }
    }
    return null;
  }

  @Override
  Receipt receipt(Xml result, Map<String, String> headers, List<Part> parts, Checksum crc32c)
      throws StoreException {
    String version = Etags.unquote(result.text("ETag"));
    Checksum reported = bucket.headers.crc64(headers);
    if (reported == null) {
      reported = storedCrc64(version);
    }
    if (reported == null) {
      return new Receipt(Part.weakest(parts), version);
    }
    Checksum sent = crc64(parts);
    if (!reported.equals(sent)) {
      throw put.deleteDamaged(file.path(), version, sent, reported);
    }
    boolean copied =
        parts.stream().anyMatch(part -> part.verification() == Verification.SERVER_COPY);
    return new Receipt(copied ? Verification.STORED_CHECKSUMS : Verification.SERVER_CRC64, version);
  }

  /** A slow completion sends its headers before it knows the CRC. */
  private @Nullable Checksum storedCrc64(String version) throws StoreException {
    Map<String, String> headers =
        OrNull.ifDenied(() -> new S3Reader(bucket).headOrNull(file.path()));
    return headers != null && version.equals(Etags.in(headers))
        ? bucket.headers.crc64(headers)
        : null;
  }

  @Override
  @Nullable Verification proof(Map<String, String> headers, List<Part> parts, Checksum crc32c) {
    Checksum stored = bucket.headers.crc64(headers);
    if (stored == null) {
      return Verification.NONE;
    }
    return stored.equals(crc64(parts)) ? Verification.STORED_CHECKSUMS : null;
  }
}
