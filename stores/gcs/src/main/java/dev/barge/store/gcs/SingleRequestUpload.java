package dev.barge.store.gcs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Body;
import dev.barge.http.Json;
import dev.barge.http.objects.Mime;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an object in one request, which the server refuses unless the CRC32C is right. */
final class SingleRequestUpload {
  private SingleRequestUpload() {}

  static Receipt send(
      Bucket bucket,
      String key,
      Attributes attributes,
      @Nullable String storageClass,
      Map<String, String> condition,
      Payload content)
      throws StoreException {
    Map<String, Object> object = GcsMetadata.fields(bucket.uri(key), attributes);
    String crc32c = content.checksum(Algorithm.CRC32C).base64();
    object.put("name", key);
    object.put("crc32c", crc32c);
    if (storageClass != null) {
      object.put("storageClass", storageClass);
    }
    Mime mime = new Mime();
    byte[] start = mime.part("application/json; charset=UTF-8").getBytes(UTF_8);
    byte[] json = Json.write(object);
    // The server refuses a type that differs from the one in the JSON.
    byte[] middle = ("\r\n" + mime.part(GcsMetadata.contentType(attributes))).getBytes(UTF_8);
    byte[] end = ("\r\n" + mime.end()).getBytes(UTF_8);
    Body body =
        new Body(
            start.length + json.length + middle.length + content.length() + end.length,
            out -> {
              out.write(start);
              out.write(json);
              out.write(middle);
              content.writeTo(out);
              out.write(end);
            });
    Request request =
        Request.at("POST", "/upload" + bucket.objectsPath(), key)
            .query("uploadType", "multipart")
            .query("name", key)
            .query(condition)
            .query("fields", "generation,crc32c")
            .headers(bucket.options.customerKey())
            .header("content-type", mime.type("related"))
            .body(body);
    return bucket.json(
        request,
        stored ->
            new Receipt(
                crc32c.equals(stored.text("crc32c"))
                    ? Verification.SERVER_CRC32C
                    : Verification.NONE,
                stored.required("generation")));
  }
}
