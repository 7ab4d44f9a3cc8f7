package dev.barge.store.s3;

import dev.barge.http.Response;
import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.ObjectDownload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Algorithm;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Precondition;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Verification;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has the server copy objects and parts into one bucket. */
final class ServerCopy {
  private final Bucket bucket;

  private final ConditionalWrites conditions;
  private final String prefix;
  private volatile boolean objectsUnsupported;
  private volatile boolean partsUnsupported;

  /** What the server says of a copied object or part. */
  private record Copied(String etag, @Nullable Checksum crc) {}

  /** Finds the CRC of a copied part when the reply has none. */
  interface CrcLookup {
    @Nullable Checksum ofPart(String etag) throws StoreException;
  }

  ServerCopy(Bucket bucket, ConditionalWrites conditions) {
    this.conditions = conditions;
    this.bucket = bucket;

    this.prefix = bucket.headers.prefix();
  }

  @Nullable Receipt object(
      S3Store source,
      Entry from,
      String key,
      Map<String, String> metadata,
      Map<String, String> tagging,
      Precondition precondition)
      throws StoreException {
    boolean ontoItself = from.path().equals(key) && source.identity().equals(bucket.identity());
    // Ceph 19 before 19.2.2 reports success, and later discards the bytes as garbage.
    if (objectsUnsupported || (ontoItself && !bucket.identified().isKnownServer())) {
      return null;
    }

    Copied copied;
    try {
      copied =
          conditions.enforce(
              ConditionalWrites.Operation.COPY,
              key,
              precondition,
              condition ->
                  bucket.tags.sending(
                      tagging,
                      tags ->
                          send(
                              naming(source, from, Request.object("PUT", key))
                                  .headers(metadata)
                                  .headers(tags)
                                  .headers(condition))));
    } catch (StoreException e) {
      if (rethrowUnlessRefusal(e, source, from)) {
        objectsUnsupported = true;
      }
      return null;
    }
    String version = Etags.unquote(copied.etag());
    if (ObjectHeaders.isMd5(version) && version.equals(from.version())) {
      // In OSS and COS, an object that was appended to has an ETag that only looks like an MD5.
      Checksum content =
          bucket.service.profile().reportsCrc64()
              ? copied.crc()
              : new Checksum(Algorithm.MD5, version.toLowerCase(Locale.ROOT));
      if (content != null) {
        return new Receipt(Verification.SERVER_MD5, version, content);
      }
    }
    // An object that was copied onto itself has left nothing to compare with.
    if (ontoItself) {
      return new Receipt(Verification.SERVER_COPY, version);
    }
    return compareStored(source, from, key, version);
  }

  private Copied send(Request copy) throws StoreException {
    return bucket.xml(copy.headers(bucket.options.creating()), "CopyObjectResult", this::read);
  }

  private Receipt compareStored(S3Store source, Entry from, String key, String version)
      throws StoreException {
    Map<String, String> copy = OrNull.ifDenied(() -> new S3Reader(bucket).head(key, null));
    if (copy == null) {
      return new Receipt(Verification.SERVER_COPY, version);
    }
    if (Page.entry(key, copy).size() != from.size()) {
      return new Receipt(Verification.NONE, version);
    }
    boolean doubted = false;
    for (Checksum original : source.provenDetails(from).checksums()) {
      for (Checksum copied : bucket.headers.checksums(copy)) {
        if (copied.equals(original)) {
          return new Receipt(
              doubted ? Verification.NONE : Verification.STORED_CHECKSUMS, version, copied);
        }
        doubted |= copied.algorithm() == original.algorithm();
      }
    }
    return new Receipt(doubted ? Verification.NONE : Verification.SERVER_COPY, version);
  }

  @Nullable Part part(
      Request request, S3Store source, Entry from, ByteRange range, CrcLookup lookup)
      throws StoreException {
    if (partsUnsupported) {
      return null;
    }
    naming(source, from, request)
        .header(prefix + "copy-source-range", "bytes=" + ObjectDownload.span(range));
    try {
      Copied copied = bucket.xml(request, "CopyPartResult", this::read);
      Checksum crc = copied.crc() != null ? copied.crc() : lookup.ofPart(copied.etag());
      // Without the part's CRC there could be none for the whole object.
      if (crc == null) {
        partsUnsupported = true;
        return null;
      }
      return new Part(range.length(), crc, copied.etag(), Verification.SERVER_COPY);
    } catch (StoreException e) {
      if (rethrowUnlessRefusal(e, source, from)) {
        partsUnsupported = true;
      }
      return null;
    }
  }

  private Copied read(Xml result, Response reply) throws IOException {
    String etag = result.required("ETag");
    if (bucket.service.profile().reportsCrc64()) {
      Checksum inBody = ObjectHeaders.parseCrc64(result.text("CRC64"));
      return new Copied(etag, inBody != null ? inBody : bucket.headers.crc64(reply.headers()));
    }
    String crc32c = result.child("ChecksumCRC32C").text();
    // One that is made from parts' checksums ends in "-N".
    return new Copied(
        etag,
        crc32c.isEmpty() || crc32c.contains("-")
            ? null
            : Checksum.ofBase64(Algorithm.CRC32C, crc32c));
  }

  private Request naming(S3Store source, Entry from, Request request) {
    Bucket origin = source.bucket;
    if (!from.version().isEmpty()) {
      request.header(prefix + "copy-source-if-match", Etags.quote(from.version()));
    }
    return request
        .header(prefix + "copy-source", bucket.service.copySource(origin.endpoint(), from.path()))
        .headers(origin.options.always())
        .headers(origin.options.customerKeyAsCopySource())
        .headers(bucket.options.customerKey());
  }

  /**
   * After a refusal the client sends the bytes, which either works or shows which side is at fault.
   * Returns whether the server will refuse every such copy.
   */
  private static boolean rethrowUnlessRefusal(StoreException failure, S3Store source, Entry from)
      throws StoreException {
    if (failure.kind() == Kind.CHANGED) {
      throw StoreException.changed(source.uri(from.path()));
    }
    ServerError error = ServerError.causeOf(failure);
    boolean refusal =
        failure.kind() == Kind.DENIED
            || failure.kind() == Kind.NOT_FOUND
            || failure.kind() == Kind.FAILED;
    if (error == null || !refusal) {
      throw failure;
    }
    return error.status() == 501 || (S3Errors.isUnsupported(error) && error.mentions("checksum"));
  }
}
