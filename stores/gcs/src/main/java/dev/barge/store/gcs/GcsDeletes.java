package dev.barge.store.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.objects.Batches;
import dev.barge.http.objects.Mime;
import dev.barge.http.objects.Request;
import dev.barge.store.Entry;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Deletes objects, alone or in the JSON API's batches. */
final class GcsDeletes {
  static final int BATCH_OBJECTS = 100;

  private GcsDeletes() {}

  /** With no generation, it deletes any. */
  static void one(Bucket bucket, String key, @Nullable String generation) throws StoreException {
    OrNull.ifMissing(() -> bucket.call(deletion(bucket, key, generation)));
  }

  private static Request deletion(Bucket bucket, String key, @Nullable String generation) {
    return Request.at("DELETE", bucket.objectPath(key), key).query("ifGenerationMatch", generation);
  }

  /** The keys that the server says it deleted. */
  static Set<String> many(Bucket bucket, List<Entry> files) throws StoreException {
    return Batches.inTurn(files, BATCH_OBJECTS, some -> batch(bucket, some));
  }

  private static List<String> batch(Bucket bucket, List<Entry> files) throws StoreException {
    Mime mime = new Mime();
    StringBuilder body = new StringBuilder();
    for (int index = 0; index < files.size(); index++) {
      Entry file = files.get(index);
      Request one =
          deletion(bucket, file.path(), file.version())
              .query("userProject", bucket.payer.project());
      body.append(mime.part("application/http", "Content-ID: <" + (index + 1) + ">"))
          .append("DELETE ")
          .append(one.target(one.path))
          .append(" HTTP/1.1\r\n\r\n\r\n");
    }
    Request request =
        Request.at("POST", "/batch/storage/v1", files.get(0).path())
            .body(mime.type("mixed"), body.append(mime.end()).toString().getBytes(UTF_8));
    return bucket.call(request, reply -> Batches.succeeded(reply, files, 1));
  }
}
