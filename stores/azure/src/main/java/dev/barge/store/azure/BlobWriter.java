package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Preconditions;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.Tags;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Lazy;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes blobs, each request with a checksum that the server must find true. */
final class BlobWriter {
  static final long MAX_WHOLE_BYTES = 5000L << 20;

  private static final String TAGS = "x-ms-tags";

  private final Container container;
  private final Preconditions preconditions;
  final BlobMetadata metadata;
  private final @Nullable String tier;
  private final boolean alwaysRenames;
  private final Tags tags = new Tags(AzureErrors::lacksTags);

  /**
   * A CRC-64 costs less than an MD5, but emulators lack it. A server that has it tells the CRC of a
   * block that came with no checksum, so one tiny block settles the matter for the whole job.
   */
  private final Lazy<Boolean> checksCrc64 = new Lazy<>();

  BlobWriter(Container container, Preconditions preconditions, AzureSettings settings)
      throws StoreException {
    this.preconditions = preconditions;
    this.container = container;
    this.metadata =
        new BlobMetadata(
            "true".equals(settings.choice(BlobMetadata.ESCAPE_SETTING, "true", "false")));
    this.tier = settings.storageClass("access.tier", List.of("Hot", "Cool", "Cold", "Archive"));
    this.alwaysRenames = "true".equals(settings.choice("replace.by.rename", "true", "false"));
  }

  /** The headers for a new blob. Fails if Azure cannot keep its name or attributes. */
  Map<String, String> headers(NewFile file) throws StoreException {
    BlobNames.require(container, file.path());
    Map<String, String> headers = metadata.headers(file.attributes(), container.uri(file.path()));
    if (tier != null && !Names.isBookkeeping(file.path())) {
      headers.put("x-ms-access-tier", tier);
    }
    return headers;
  }

  /** By MD5, since that is what Azure keeps of such a blob, and what other tools look for. */
  Receipt whole(NewFile file, Payload content) throws StoreException {
    Request request = putBlob(file.path()).headers(headers(file)).body(content);
    Checksum md5 = content.checksum(Algorithm.MD5);
    Crc32cSeal seal =
        Crc32cSeal.ofWhole(
            content.checksum(Algorithm.CRC32C), content.length(), md5, container.clock);
    request.header("content-md5", md5.base64()).headers(seal.header());
    Map<String, String> reply =
        publish(file, condition -> create(file, request.headers(condition)));
    return new Receipt(
        md5.base64().equals(reply.get("content-md5")) ? Verification.SERVER_MD5 : Verification.NONE,
        Etags.in(reply));
  }

  boolean keepsTags() {
    return tags.areKept();
  }

  /** Sends the request that makes a blob, with the file's tags. */
  Map<String, String> create(NewFile file, Request request) throws StoreException {
    return tags.sending(
        Tags.header(TAGS, file.attributes().tags()),
        tagging -> {
          request.headers.remove(TAGS);
          return container.call(request.headers(tagging));
        });
  }

  /** Sends the request that gives a file its name. */
  Map<String, String> publish(NewFile file, Request.Sender<Map<String, String>> write)
      throws StoreException {
    try {
      return preconditions.enforce(
          file.path(), file.precondition(), Preconditions.byEtag("\""), write);
    } catch (StoreException e) {
      // Another's write discards the blocks, and to send them again would then be in vain.
      if (AzureErrors.has(e, "InvalidBlockList")) {
        preconditions.check(file.path(), file.precondition());
      }
      throw e;
    }
  }

  static Request putBlob(String name) {
    return Request.object("PUT", name).header("x-ms-blob-type", "BlockBlob");
  }

  /**
   * Whether a file's blocks must gather under another name, since what has its own was written by
   * the Data Lake API. One request replaces that with fewer rights, where it can hold the file.
   */
  boolean needsRename(NewFile file, String spareId) throws StoreException {
    if (file.size() <= MAX_WHOLE_BYTES && !alwaysRenames) {
      return false;
    }
    BlobNames.require(container, file.path());
    try {
      checksCrc64.set(trySample(file.path(), spareId));
      return false;
    } catch (StoreException e) {
      if (AzureErrors.isDataLakeFile(e)) {
        return true;
      }
      if (AzureErrors.refusesBlocks(e)) {
        // The first part will fail in the same way, and the caller knows what to do then.
        return false;
      }
      throw e;
    }
  }

  /** Stages a block. The spare ID is one that is never committed. */
  Verification block(String blob, String id, String spareId, Payload content)
      throws StoreException {
    Request request = putBlock(blob, id).body(content);
    if (checksCrc64.get(() -> trySample(blob, spareId))) {
      container.call(
          request.header("x-ms-content-crc64", wireForm(content.checksum(Algorithm.CRC64NVME))));
      return Verification.SERVER_CRC64;
    }
    container.call(request.header("content-md5", content.checksum(Algorithm.MD5).base64()));
    return Verification.SERVER_MD5;
  }

  private static Request putBlock(String blob, String id) {
    return Request.object("PUT", blob).query("comp", "block").query("blockid", id);
  }

  /** Stages a tiny block, and returns whether the server told its CRC-64. */
  private boolean trySample(String blob, String spareId) throws StoreException {
    byte[] sample = "123456789".getBytes(UTF_8);
    Map<String, String> reply =
        container.call(putBlock(blob, spareId).body("application/octet-stream", sample));
    return wireForm(Algorithm.CRC64NVME.of(sample)).equals(reply.get("x-ms-content-crc64"));
  }

  /** Azure has the low byte first. */
  private static String wireForm(Checksum crc64) {
    long swapped = Long.reverseBytes(HexFormat.fromHexDigitsToLong(crc64.hex()));
    return new Checksum(crc64.algorithm(), HexFormat.of().toHexDigits(swapped)).base64();
  }
}
