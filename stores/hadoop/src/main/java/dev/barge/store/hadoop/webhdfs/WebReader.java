package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Json;
import dev.barge.http.Response;
import dev.barge.store.Access;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.metadata.Versions;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/** Looks at files and reads them, checked as far as the way to the server allows. */
record WebReader(WebClient client, boolean secure, RequestGate gate) {
  @Nullable Entry status(String path) throws IOException {
    try {
      return entry(path, client.status(path));
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  static Entry entry(String path, Json status) throws IOException {
    String type = status.required("type");
    if (type.equals("SYMLINK")) {
      return Entry.link(path);
    }
    int permission = Integer.parseInt(status.required("permission"), 8);
    Access access =
        new Access(
            permission & 0777, "true".equals(status.text("aclBit")) ? null : status.text("group"));
    long modified = Long.parseLong(status.required("modificationTime"));
    boolean isFile = !type.equals("DIRECTORY");
    Preserved listed = WebInode.listed(status, permission, modified, isFile);
    if (!isFile) {
      return Entry.directory(path, modified, access).listing(listed);
    }
    long length = Long.parseLong(status.required("length"));
    long id = Long.parseLong(Objects.toString(status.text("fileId"), "0"));
    return Entry.file(path, length, modified, Versions.ofInode(id, length, modified), access)
        .listing(listed);
  }

  InputStream open(Entry file, ByteRange range) throws IOException {
    if (range.length() == 0) {
      return file.size() == 0 ? open(file, range, null) : InputStream.nullInputStream();
    }
    // The DataNode checks what it reads, and TLS the rest of the way.
    if (secure || isUnprotected(file, range)) {
      return open(file, range, null);
    }
    BlockDigest.Stored stored = checksum(file.path(), file.size());
    return open(
        file,
        range,
        new WebStream.Check(
            stored, BlockDigest.like(stored), arrived -> requireSameAgain(file, arrived)));
  }

  /** The server sums up only whole files, in a way that cannot be put together from ranges. */
  boolean isUnprotected(Entry file, ByteRange range) {
    return !secure && range.length() < file.size();
  }

  /** With no check, the bytes are taken as they come. */
  InputStream open(Entry file, ByteRange range, WebStream.@Nullable Check check)
      throws IOException {
    boolean small = range.length() == file.size() && file.size() <= WebClient.SMALL_BYTES;
    // One byte more shows a file that has grown. Small files all ask alike, to share a redirect.
    long asked =
        small ? WebClient.SMALL_BYTES + 1 : range.length() + (range.end() == file.size() ? 1 : 0);
    Request request =
        Request.of(
            "GET",
            "OPEN",
            file.path(),
            "offset",
            Long.toString(range.offset()),
            "length",
            Long.toString(asked));
    Response reply = client.send(request, null, small);
    String length = reply.header("content-length");
    if (length != null && !length.equals(Long.toString(range.length()))) {
      reply.close();
      throw StoreException.changed(client.uri(request));
    }
    WebStream in =
        new WebStream(
            reply, range.length(), check, () -> StoreException.changed(client.uri(request)));
    if (range.length() > 0) {
      return in;
    }
    // Nobody would read it.
    try (in) {
      in.requireEnd();
      return InputStream.nullInputStream();
    }
  }

  /** The checksum also differs for encrypted and erasure-coded files, and uneven blocks. */
  private void requireSameAgain(Entry file, Checksum arrived) throws IOException {
    try (InputStream in = open(file, ByteRange.whole(file), null)) {
      Checksum again = Checksum.crc32cOf(in, file.size(), gate);
      if (!again.equals(arrived)) {
        throw StoreException.damaged(
            client.uri(Request.of("GET", "OPEN", file.path())), again, arrived);
      }
    }
  }

  BlockDigest.Stored checksum(String path, long size) throws IOException {
    Request request = Request.of("GET", "GETFILECHECKSUM", path);
    try (Response reply = client.send(request, null, size <= WebClient.SMALL_BYTES)) {
      Json sum = Json.parse(reply.document()).object("FileChecksum");
      return new BlockDigest.Stored(sum.textOrEmpty("algorithm"), sum.textOrEmpty("bytes"));
    } catch (RemoteException | WebErrors.BadRequest e) {
      // Open files and mixed CRC types have none. A read will meet any real fault.
      return BlockDigest.Stored.NONE;
    }
  }
}
