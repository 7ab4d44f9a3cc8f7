package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.objects.BatchReply;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Deletes blobs, many in a request where the server can. Snapshots are never deleted with them. */
final class BlobDeletes {
  static final int BATCH_BLOBS = 256;

  private final Container container;
  private final BlobReader reader;
  private volatile boolean batchesUnsupported;

  BlobDeletes(Container container, BlobReader reader) {
    this.container = container;
    this.reader = reader;
  }

  /** Deletes whatever has the name. A missing blob is no error. */
  void named(String name) throws StoreException {
    if (!BlobNames.mayBeChanged(name)) {
      send(Request.object("DELETE", name));
      return;
    }
    // Only a version keeps the server from deleting a blob of another name.
    BlobReader.Found found = reader.find(name);
    if (found != null) {
      version(name, Etags.in(found.headers()));
    }
  }

  void version(String name, String version) throws StoreException {
    send(Request.object("DELETE", name).ifVersion(version));
  }

  private void send(Request delete) throws StoreException {
    try {
      container.call(delete);
    } catch (StoreException e) {
      if (!reader.showsAbsence(e, delete.subject)) {
        throw e;
      }
    }
  }

  /** The blobs that the server says it deleted. */
  Set<String> together(List<Entry> files) throws StoreException {
    Set<String> deleted = new HashSet<>();
    for (int from = 0; from + 1 < files.size() && !batchesUnsupported; from += BATCH_BLOBS) {
      try {
        deleted.addAll(batch(files.subList(from, Math.min(files.size(), from + BATCH_BLOBS))));
      } catch (StoreException e) {
        // Some credentials may delete blobs and not send batches.
        batchesUnsupported = e.isAnswer();
        if (!e.isAnswer() && deleted.isEmpty()) {
          throw e;
        }
        break;
      }
    }
    return deleted;
  }

  private List<String> batch(List<Entry> files) throws StoreException {
    String boundary = "batch_" + UUID.randomUUID();
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < files.size(); i++) {
      Entry file = files.get(i);
      Request delete = Request.object("DELETE", file.path()).ifVersion(file.version());
      String target = container.authorize(delete);
      body.append("--").append(boundary).append("\r\n");
      body.append("Content-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n");
      body.append("Content-ID: ").append(i).append("\r\n\r\n");
      body.append("DELETE ").append(target).append(" HTTP/1.1\r\n");
      delete.headers.forEach(
          (name, value) -> body.append(name).append(": ").append(value).append("\r\n"));
      body.append("Content-Length: 0\r\n\r\n");
    }
    body.append("--").append(boundary).append("--\r\n");
    return container.call(
        Container.request("POST", "batch", files.get(0).path())
            .body("multipart/mixed; boundary=" + boundary, body.toString().getBytes(UTF_8)),
        reply -> BatchReply.succeeded(reply, files, 0));
  }
}
