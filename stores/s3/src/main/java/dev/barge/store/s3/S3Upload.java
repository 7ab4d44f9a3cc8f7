package dev.barge.store.s3;

import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.MultipartUpload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PartDocuments;
import dev.barge.http.objects.PartSizes;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Checksum;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import dev.barge.store.Verification;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A multipart upload. How it is checked is left to the service's kind of checksum. */
abstract class S3Upload extends MultipartUpload {
  static final PartSizes PARTS = new PartSizes(8 << 20, 10_000);
  static final long MAX_OBJECT_BYTES = PARTS.mostParts() * (5L << 30);

  final Bucket bucket;
  final OpenUpload open;
  private final ConditionalWrites conditions;

  S3Upload(Uploader uploader, NewFile file, OpenUpload open) {
    super(file, uploader.bucket.uri(file.path()), PARTS);
    this.bucket = uploader.bucket;
    this.open = open;
    this.conditions = uploader.conditions;
  }

  /** The checksum in a listed part's element, in the form that {@link #asStored} gives. */
  abstract @Nullable String listedChecksum(Xml part);

  /** The parts' CRC32Cs, if the request to complete is to name them. */
  List<Checksum> partClaims(List<Part> parts) {
    return List.of();
  }

  /** Headers by which the server can refuse to complete a wrong object. */
  Map<String, String> claims(Checksum crc32c) {
    return Map.of();
  }

  /** Judges the reply to the request to complete. */
  abstract Receipt receipt(
      Xml result, Map<String, String> headers, List<Part> parts, Checksum crc32c)
      throws StoreException;

  /** How an object of the right size is known to be this upload's. Null if it is another's. */
  abstract @Nullable Verification proof(
      Map<String, String> headers, List<Part> parts, Checksum crc32c);

  @Override
  public String token() {
    return open.token(bucket);
  }

  Request partRequest(int index) {
    return open.request("PUT").query("partNumber", index + 1);
  }

  @Override
  protected Map<Integer, StoredPart> listParts(boolean all) throws StoreException {
    return PartDocuments.list(
        uri,
        all,
        query -> {
          Request request =
              bucket.encodingKey(open.request("GET")).headers(bucket.options.customerKey());
          return bucket.xml(request.query(query), "ListPartsResult", (result, reply) -> result);
        },
        this::listedChecksum);
  }

  /** Some servers do not implement the listing. */
  @Override
  protected boolean forbidsListing(StoreException failure) {
    return super.forbidsListing(failure) || failure.kind() == Kind.FAILED;
  }

  @Override
  protected Receipt complete(List<Part> parts, List<String> etags, Checksum crc32c)
      throws StoreException {
    try {
      return conditions.enforce(
          ConditionalWrites.Operation.COMPLETE,
          file.path(),
          file.precondition(),
          condition -> complete(parts, etags, crc32c, condition));
    } catch (StoreException e) {
      if (!ServerError.codeOf(e).equals(S3Errors.RACE)) {
        throw e;
      }
      conditions.check(file);
      // Amazon wants a new upload after this, and this kind has the file sent again.
      throw new StoreException(
          Kind.CORRUPT, uri, "other requests for this name spoiled the upload. Run again.", e);
    }
  }

  private Receipt complete(
      List<Part> parts, List<String> etags, Checksum crc32c, Map<String, String> condition)
      throws StoreException {
    Map<String, String> claims = claims(crc32c);
    Request request =
        bucket
            .encodingKey(open.request("POST"))
            .headers(condition)
            .headers(bucket.options.customerKey())
            .headers(claims)
            .body("application/xml", PartDocuments.completion(etags, partClaims(parts)));
    try {
      return sendCompletion(request, parts, crc32c);
    } catch (StoreException e) {
      if (claims.isEmpty() || open.crc32cConfirmed() || !Crc32cUploader.refusesChecksums(e)) {
        throw e;
      }
      // The server never agreed to check the whole. Its checks of the parts stand.
      request.headers.keySet().removeAll(claims.keySet());
      return sendCompletion(request, parts, crc32c);
    }
  }

  private Receipt sendCompletion(Request request, List<Part> parts, Checksum crc32c)
      throws StoreException {
    Receipt receipt =
        bucket.xml(
            request,
            "CompleteMultipartUploadResult",
            (result, reply) -> receipt(result, reply.headers(), parts, crc32c));
    // Ceph 16 leaves the ETag out of its reply.
    Receipt found =
        receipt.version().isEmpty() && receipt.verification() != Verification.NONE
            ? OrNull.ifDenied(() -> findCompleted(parts, crc32c))
            : null;
    return found == null || found.version().isEmpty() ? receipt : found;
  }

  @Override
  protected @Nullable Receipt findCompleted(List<Part> parts, Checksum crc32c)
      throws StoreException {
    Map<String, String> headers = new S3Reader(bucket).headOrNull(file.path());
    if (headers == null || Page.entry(file.path(), headers).size() != file.size()) {
      return null;
    }
    Verification how = proof(headers, parts, crc32c);
    String version = Etags.in(headers);
    return how == null ? null : new Receipt(how, how == Verification.NONE ? "" : version);
  }

  @Override
  protected void discard() throws StoreException {
    bucket.call(open.request("DELETE"));
  }
}
