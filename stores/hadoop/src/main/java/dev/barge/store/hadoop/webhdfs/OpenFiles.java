package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Json;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.ipc.RemoteException;
import org.jspecify.annotations.Nullable;

/** Finds out whether a writer has a file open, which only newer servers tell outright. */
final class OpenFiles {
  private final WebClient client;
  private final WebReader reader;
  private volatile boolean tellsOpenFiles = true;

  OpenFiles(WebClient client, WebReader reader) {
    this.client = client;
    this.reader = reader;
  }

  boolean isOpen(String path) throws IOException {
    try {
      String told = tellsOpenFiles ? askIfOpen(path) : null;
      if (told != null) {
        return told.equals("true");
      }
      tellsOpenFiles = false;
      return refusesChecksumAsOpen(path) || isLongerThanListed(path);
    } catch (RemoteException e) {
      // A file that may not be read can still be replaced or deleted.
      if (e.getClassName().endsWith("AccessControlException")) {
        return false;
      }
      throw e;
    }
  }

  /**
   * A NameNode looks for another writer's lease before it refuses to truncate a file to a greater
   * length, so this changes no byte. It takes the right to write, and is kept for deletes.
   */
  boolean hasHiddenLease(String path) throws IOException {
    if (tellsOpenFiles) {
      return false;
    }
    try {
      client.run(
          Request.of("POST", "TRUNCATE", path, "newlength", Long.toString(Long.MAX_VALUE)), null);
      return false;
    } catch (FileNotFoundException | WebErrors.BadRequest e) {
      return false;
    } catch (RemoteException e) {
      // HttpFS passes on the NameNode's words, but not the class of its exception.
      String said = String.valueOf(e.getMessage());
      if (said.startsWith("Failed to TRUNCATE_FILE ")) {
        return true;
      }
      if (said.startsWith("Cannot truncate ")
          || e.getClassName().endsWith("AccessControlException")) {
        return false;
      }
      throw e;
    }
  }

  /** Null from a server that does not tell. */
  private @Nullable String askIfOpen(String path) throws IOException {
    try {
      Json blocks = client.json(Request.of("GET", "GET_BLOCK_LOCATIONS", path, "length", "1"));
      return blocks.object("LocatedBlocks").text("isUnderConstruction");
    } catch (WebErrors.BadRequest e) {
      return null;
    }
  }

  /** False proves nothing: old servers sum up an open file, and gateways may not know how. */
  private boolean refusesChecksumAsOpen(String path) throws IOException {
    try {
      client.run(Request.of("GET", "GETFILECHECKSUM", path), null);
      return false;
    } catch (RemoteException | WebErrors.BadRequest e) {
      boolean open = StoreException.summary(e).contains("is under construction");
      if (open || e instanceof WebErrors.BadRequest) {
        return open;
      }
      throw e;
    }
  }

  private boolean isLongerThanListed(String path) throws IOException {
    Entry file = reader.status(path);
    if (file == null) {
      throw new FileNotFoundException(path);
    }
    // A NameNode refuses a read that starts at the end.
    long tail = Math.min(1, file.size());
    try (InputStream in = reader.open(file, new ByteRange(file.size() - tail, tail), null)) {
      if (tail > 0 && in.read() < 0) {
        throw new EOFException("The data ended before the listed size");
      }
      return false;
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.CHANGED) {
        return true;
      }
      throw e;
    }
  }
}
