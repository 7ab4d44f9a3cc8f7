package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.objects.Batches;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Mime;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Set;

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
    return Batches.inTurn(files, BATCH_BLOBS, this::batchIfPossible);
  }

  private List<String> batchIfPossible(List<Entry> files) throws StoreException {
    if (batchesUnsupported || files.size() < 2) {
      return List.of();
    }
    List<String> deleted = OrNull.ifRefused(() -> batch(files));
    // Some credentials may delete blobs and not send batches.
    batchesUnsupported = deleted == null;
    return deleted == null ? List.of() : deleted;
  }

  private List<String> batch(List<Entry> files) throws StoreException {
    Mime mime = new Mime();
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < files.size(); i++) {
      Entry file = files.get(i);
      Request delete = Request.object("DELETE", file.path()).ifVersion(file.version());
      String target = container.authorize(delete);
      body.append(
          mime.part("application/http", "Content-Transfer-Encoding: binary", "Content-ID: " + i));
      body.append("DELETE ").append(target).append(" HTTP/1.1\r\n");
      delete.headers.forEach(
          (name, value) -> body.append(name).append(": ").append(value).append("\r\n"));
      body.append("Content-Length: 0\r\n\r\n");
    }

    return container.call(
        Container.request("POST", "batch", files.get(0).path())
            .body(mime.type("mixed"), body.append(mime.end()).toString().getBytes(UTF_8)),
        reply -> Batches.succeeded(reply, files, 0));
  }
}
