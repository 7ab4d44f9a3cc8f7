package dev.barge.store.oci;

import dev.barge.http.Json;
import dev.barge.http.objects.Request;
import dev.barge.http.objects.ServerError;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Deletes objects, many in a request where the server can. */
final class OciDeletes {
  static final String BATCH = "actions/batchDeleteObjects";

  private final Bucket bucket;
  private volatile boolean batchesRefused;

  OciDeletes(Bucket bucket) {
    this.bucket = bucket;
  }

  /** With no version, it deletes any. */
  void one(String key, @Nullable String version) throws StoreException {
    try {
      bucket.call(Request.object("DELETE", key).header("if-match", version));
    } catch (StoreException e) {
      // A denial has status 404 too, so only this code shows that the object is gone.
      if (!ServerError.codeOf(e).equals("ObjectNotFound")) {
        throw e;
      }
    }
  }

  /** The keys that the server says it deleted. */
  Set<String> batch(List<Entry> files) throws StoreException {
    if (batchesRefused || files.size() < 2) {
      return Set.of();
    }
    List<?> objects =
        files.stream()
            .map(file -> Map.of("objectName", file.path(), "ifMatch", file.version()))
            .toList();
    Request request =
        Signer.withJson(
            Request.at("POST", BATCH, files.get(0).path()),
            Map.of("objects", objects, "isSkipDeletedResult", false));
    try {
      return bucket.json(request, OciDeletes::deleted);
    } catch (StoreException e) {
      if (!e.isAnswer() || OciErrors.isAboutCredentials(e)) {
        throw e;
      }
      // The operation dates from 2025, and not every realm or appliance has it.
      batchesRefused = true;
      return Set.of();
    }
  }

  private static Set<String> deleted(Json result) throws IOException {
    Set<String> keys = new HashSet<>();
    for (Json object : result.objects("deleted")) {
      keys.add(object.required("objectName"));
    }
    return keys;
  }
}
