package dev.barge.store.azure;

import dev.barge.http.objects.Etags;
import dev.barge.http.objects.PartSizes;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.OrNull;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A blob that is staged in blocks, and shows once their list is committed. Where the name takes no
 * blocks, they make a work file beside it, which is then renamed. The token is that of the {@link
 * BlockIds}, followed by a space and the work file's name if there is one.
 */
final class BlockUpload implements Upload {
  static final PartSizes PARTS = new PartSizes(8 << 20, 50_000);
  private static final long MAX_BLOB_BYTES = PARTS.mostParts() * (4000L << 20);

  private final Container container;
  private final BlobWriter writer;
  private final NewFile file;
  private final Map<String, String> headers;
  private final BlockIds ids;

  /** The name that the blocks are staged under. */
  private final String blob;

  /** What the server had when the upload was taken up. */
  private final Set<BlockList.Block> staged = new HashSet<>();

  private BlockUpload(
      Container container, BlobWriter writer, NewFile file, BlockIds ids, String blob)
      throws StoreException {
    this.container = container;
    this.writer = writer;
    this.file = file;
    this.headers = writer.headers(file);
    this.ids = ids;
    this.blob = blob;
  }

  static Upload begin(Container container, BlobWriter writer, NewFile file) throws StoreException {
    if (file.size() > MAX_BLOB_BYTES) {
      throw StoreException.invalid(
          container.uri(file.path()), "is larger than the 190 TiB that a blob holds. Split it.");
    }
    // Those who may only write must take it that the name has no blocks.
    BlockIds ids = BlockIds.fresh(BlockList.fetch(container, file.path(), "all"));
    String blob = writer.needsRename(file, ids.spare()) ? file.newWorkFile() : file.path();
    return new BlockUpload(container, writer, file, ids, blob);
  }

  /** The server knows of no upload, so one can go on even if all its blocks are gone. */
  static @Nullable Upload resume(Container container, BlobWriter writer, NewFile file, String token)
      throws StoreException {
    String[] fields = token.split(" ", 2);
    BlockIds ids = BlockIds.parse(fields[0]);
    if (ids == null || (fields.length > 1 && !Names.isWorkFile(fields[1]))) {
      return null;
    }
    String blob = fields.length > 1 ? Names.parent(file.path()) + fields[1] : file.path();
    BlockUpload upload = new BlockUpload(container, writer, file, ids, blob);
    // A work file may have been committed and not yet renamed.
    BlockList.OfBlob held =
        BlockList.fetch(container, blob, upload.renames() ? "all" : "uncommitted");
    if (held != null) {
      upload.staged.addAll(held.uncommitted().blocks());
      upload.staged.addAll(held.committed().blocks());
    }
    return held == null || ids.suit(held) ? upload : null;
  }

  private boolean renames() {
    return !blob.equals(file.path());
  }

  @Override
  public long partBytes() {
    return PARTS.partBytes(file.size());
  }

  @Override
  public String token() {
    return renames() ? ids.token() + " " + Names.last(blob) : ids.token();
  }

  @Override
  public boolean holds(int index, Part part) {
    return part.token().equals(ids.of(index, part.crc32c())) && staged.contains(block(part));
  }

  private static BlockList.Block block(Part part) {
    return new BlockList.Block(part.token(), part.length());
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    Checksum crc32c = content.checksum(Algorithm.CRC32C);
    String id = ids.of(index, crc32c);
    try {
      return new Part(content.length(), crc32c, id, writer.block(blob, id, ids.spare(), content));
    } catch (StoreException e) {
      throw explain(e);
    }
  }

  /** A smaller file is sent again in one request. */
  private StoreException explain(StoreException failure) {
    return file.size() > BlobWriter.MAX_WHOLE_BYTES
            && failure.subject().equals(container.uri(file.path()))
            && AzureErrors.has(failure, "BlobArchived")
        ? failure.adding("Until then, only a file of up to 5,000 MiB can replace it.")
        : failure;
  }

  @Override
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    BlockList blocks = new BlockList(parts.stream().map(BlockUpload::block).toList());
    Map<String, String> reply =
        renames() ? commitAndRename(blocks, crc32c) : commit(blocks, crc32c);
    // With nothing to show that the name has this upload's blob, the caller compares it.
    return reply == null
        ? new Receipt(Verification.NONE, "")
        : new Receipt(Part.weakest(parts), Etags.in(reply));
  }

  private Map<String, String> commit(BlockList blocks, Checksum crc32c) throws StoreException {
    byte[] document = blocks.document();
    Crc32cSeal seal = Crc32cSeal.ofBlocks(crc32c, file.size(), blocks, container.clock);
    Request request =
        Request.object("PUT", blob)
            .query("comp", "blocklist")
            .headers(headers)
            .headers(seal.header())
            .header("content-md5", Algorithm.MD5.of(document).base64())
            .body("application/xml", document);
    try {
      return renames()
          ? writer.create(file, request)
          : writer.publish(file, condition -> writer.create(file, request.headers(condition)));
    } catch (StoreException e) {
      // A commit with a condition, or into the Archive tier, cannot be repeated after a lost reply.
      Map<String, String> reply =
          e.kind() == StoreException.Kind.PRECONDITION_FAILED || AzureErrors.has(e, "BlobArchived")
              ? headersIfCommitted(blob, blocks)
              : null;
      if (reply == null) {
        throw explain(e);
      }
      return reply;
    }
  }

  private @Nullable Map<String, String> commitAndRename(BlockList blocks, Checksum crc32c)
      throws StoreException {
    // An earlier try may have renamed the work file, and only its reply been lost.
    Map<String, String> earlier = headersIfCommitted(file.path(), blocks);
    if (earlier != null) {
      return earlier;
    }
    commit(blocks, crc32c);
    try {
      writer.publish(file, condition -> container.rename(blob, file.path(), condition));
    } catch (StoreException e) {
      throw e.kind() == StoreException.Kind.DENIED
          ? e.adding("Replacing a file that ABFS or NFS wrote takes the right to rename.")
          : e;
    }
    return headersIfCommitted(file.path(), blocks);
  }

  /** No other upload has these blocks' IDs, so a seal that fits them is this one's. */
  private @Nullable Map<String, String> headersIfCommitted(String name, BlockList blocks)
      throws StoreException {
    Map<String, String> found =
        OrNull.ifRefused(() -> container.call(Request.object("HEAD", name)));
    if (found == null) {
      return null;
    }
    Crc32cSeal seal = Crc32cSeal.intact(found, file.size(), null);
    return seal != null
            && seal.fits(blocks)
            && Long.toString(file.size()).equals(found.get("content-length"))
            && !found.containsKey("content-md5")
        ? found
        : null;
  }

  /**
   * Azure drops staged blocks by itself after a week. The only quicker way is a write to the name,
   * which would take a rival's blocks too.
   */
  @Override
  public void abort() throws StoreException {
    if (renames()) {
      OrNull.ifMissing(() -> container.call(Request.object("DELETE", blob)));
    }
  }
}
