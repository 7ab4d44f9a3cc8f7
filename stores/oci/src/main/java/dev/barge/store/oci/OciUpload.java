package dev.barge.store.oci;

import dev.barge.http.Json;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.MultipartUpload;
import dev.barge.http.objects.Page;
import dev.barge.http.objects.PartDocuments;
import dev.barge.http.objects.PartSizes;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A multipart upload. The server checks each part's CRC32C, and reports that of the whole. A part's
 * token is its ETag and, if the server told one, a space and its MD5.
 */
final class OciUpload extends MultipartUpload {
  /** Oracle has named 10 MiB as the least for a part. */
  static final PartSizes PARTS = new PartSizes(10 << 20, 10_000);

  private final OciWriter writer;
  private final Bucket bucket;
  private final String id;

  OciUpload(OciWriter writer, NewFile file, String id) {
    super(file, writer.bucket.uri(file.path()), PARTS);
    this.writer = writer;
    this.bucket = writer.bucket;
    this.id = id;
  }

  @Override
  public String token() {
    return writer.token(id);
  }

  @Override
  protected Part send(int index, Payload content) throws StoreException {
    OciWriter.Result sent = writer.put(request("PUT").query("uploadPartNum", index + 1), content);
    return new Part(
        content.length(),
        content.checksum(Algorithm.CRC32C),
        (sent.receipt().version() + " " + sent.md5()).stripTrailing(),
        sent.receipt().verification());
  }

  @Override
  protected StoredPart asStored(Part part) {
    String[] fields = part.token().split(" ", 2);
    return new StoredPart(fields[0], fields.length < 2 ? null : fields[1]);
  }

  @Override
  protected Map<Integer, StoredPart> listParts(boolean all) throws StoreException {
    Map<Integer, StoredPart> parts = new HashMap<>();
    Set<String> pagesSeen = new HashSet<>();
    String page = "";
    while (pagesSeen.add(page)) {
      if (pagesSeen.size() > PARTS.mostParts() + 1) {
        throw StoreException.unavailable(uri, "the server's list of parts does not end.");
      }
      Request request =
          request("GET")
              .query("limit", all ? OciStore.PAGE_KEYS : 1)
              .query("page", page.isEmpty() ? null : page);
      page =
          bucket.call(
              request,
              reply -> {
                for (Json part : Json.parseArray(reply.document())) {
                  parts.put(
                      PartDocuments.number(part.required("partNumber")),
                      new StoredPart(Etags.unquote(part.required("etag")), part.text("md5")));
                }
                return all ? Objects.requireNonNullElse(reply.header("opc-next-page"), "") : "";
              });
    }
    return parts;
  }

  @Override
  protected boolean forbidsListing(StoreException failure) {
    return super.forbidsListing(failure) && !OciErrors.isAboutCredentials(failure);
  }

  @Override
  protected Receipt complete(List<Part> parts, List<String> etags, Checksum crc32c)
      throws StoreException {
    List<Map<String, ?>> manifest = new ArrayList<>();
    for (String etag : etags) {
      manifest.add(Map.of("partNum", manifest.size() + 1, "etag", etag));
    }
    Request request = Signer.withJson(request("POST"), Map.of("partsToCommit", manifest));
    Map<String, String> reply =
        writer.preconditions.enforce(
            file.path(),
            file.precondition(),
            ObjectHeaders.CONDITION,
            condition -> bucket.call(request.headers(condition)));
    String stored = reply.get(ObjectHeaders.CRC32C);
    return new Receipt(
        stored == null || stored.equals(crc32c.base64()) ? Part.weakest(parts) : Verification.NONE,
        Etags.in(reply));
  }

  @Override
  protected @Nullable Receipt findCompleted(List<Part> parts, Checksum crc32c)
      throws StoreException {
    Map<String, String> headers = new OciReader(bucket).headOrNull(file.path());
    if (headers == null || Page.entry(file.path(), headers).size() != file.size()) {
      return null;
    }
    if (ObjectHeaders.checksums(headers).contains(crc32c)) {
      return new Receipt(Verification.STORED_CHECKSUMS, Etags.in(headers));
    }
    return Part.weakest(parts) == Verification.SERVER_CRC32C
        ? null
        : new Receipt(Verification.NONE, "");
  }

  @Override
  protected void discard() throws StoreException {
    bucket.call(request("DELETE"));
  }

  private Request request(String method) {
    return Request.object(method, file.path()).query("uploadId", id);
  }
}
