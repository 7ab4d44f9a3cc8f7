package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Body;
import dev.barge.http.Response;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import dev.barge.store.hadoop.fs.FsAdapter;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;

/** Creates files and directories. */
record WebWriter(WebClient client, WebReader reader, Configuration configuration, int umask) {
  private static final int CREATION_POLLS = 30;
  private static final long CREATION_POLL_MILLIS = 100;

  Verification create(String path, FsAdapter.Layout layout, Payload content) throws IOException {
    Request request = withMode(Request.of("PUT", "CREATE", path), layout.mode());
    request.parameters().put("blocksize", Long.toString(layout.blockBytes()));
    String replication =
        Objects.toString(layout.replication(), configuration.getTrimmed("dfs.replication", ""));
    if (!replication.isEmpty()) {
      request.parameters().put("replication", replication);
    }
    if (layout.durable()) {
      request.parameters().put("createflag", "CREATE,SYNC_BLOCK");
    }
    BlockDigest sent = BlockDigest.usual(layout.blockBytes());
    AtomicBoolean begun = new AtomicBoolean();
    Body.Writer writer =
        out -> {
          begun.set(true);
          content.writeTo(sent.before(out));
        };
    try (Response reply =
        client.send(
            request,
            new Body(content.length(), writer),
            content.length() <= WebClient.SMALL_BYTES)) {
      reply.document();
    } catch (StoreException e) {
      if (begun.get()) {
        awaitCreation(path, e);
      }
      throw e;
    }
    return content.length() > 0 && reader.checksum(path, content.length()).matches(sent)
        ? Verification.SERVER_MD5
        : Verification.NONE;
  }

  /** A DataNode may create the file after we have hung up, and so after it was cleaned away. */
  private void awaitCreation(String path, StoreException failure) {
    boolean interrupted = Thread.interrupted();
    try {
      for (int i = 0; i < CREATION_POLLS && reader.status(path) == null; i++) {
        Thread.sleep(CREATION_POLL_MILLIS);
      }
    } catch (IOException e) {
      failure.addSuppressed(e);
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Under a default ACL, the server takes the mode without the umask. */
  private Request withMode(Request request, int mode) {
    request.parameters().put("permission", Integer.toOctalString(mode & ~umask));
    request.parameters().put("unmaskedpermission", Integer.toOctalString(mode));
    return request;
  }

  boolean makeDirectories(String path, int mode) throws IOException {
    return client.done(withMode(Request.of("PUT", "MKDIRS", path), mode));
  }
}
