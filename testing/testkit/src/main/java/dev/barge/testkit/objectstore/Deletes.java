package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** DeleteObject and DeleteObjects. A missing key counts as deleted, unless an ETag is named. */
final class Deletes {
  private static final int MAX_BATCH = 1000;

  private Deletes() {}

  static Reply deleteOne(Call call) {
    call.bucket().delete(call.request().key(), call.conditions(call.request().headers()));
    return Reply.empty(204);
  }

  static Reply deleteMany(Call call) throws IOException {
    Bucket bucket = call.bucket();
    Algorithm claimed = call.claimedAlgorithm();
    if (!call.has("content-md5")
        && (claimed == null || call.has(Quirk.BATCH_DELETE_NEEDS_CONTENT_MD5))) {
      throw Refusal.invalidRequest("Missing required header for this request: Content-MD5");
    }
    XmlInput batch = ReceivedBody.ofXml(call, "Delete", claimed);
    List<String> keys = batch.all("Object").stream().map(object -> object.text("Key")).toList();
    if (keys.isEmpty() || keys.size() > MAX_BATCH || keys.contains("")) {
      throw Refusal.malformedXml();
    }
    boolean quiet = batch.text("Quiet").equals("true");
    Xml result = new Xml("DeleteResult");
    if (call.has(Quirk.REJECTS_CONDITIONS)
        && batch.all("Object").stream().anyMatch(object -> !object.text("ETag").isEmpty())) {
      throw Refusal.malformedXml();
    }
    for (XmlInput object : batch.all("Object")) {
      String key = object.text("Key");
      String etag = object.text("ETag");
      try {
        checkDeletable(call, key);
        bucket.delete(key, call.conditions(etag.isEmpty() ? Map.of() : Map.of("if-match", etag)));
        if (!quiet) {
          result.add(new Xml("Deleted").add("Key", key));
        }
      } catch (Refusal refusal) {
        result.add(refusal.toXml().add("Key", key));
      }
    }
    return Reply.ok(result);
  }

  private static void checkDeletable(Call call, String key) {
    Bucket.checkKey(key);
    call.server().accounts.require(call.request(), Action.DELETE_OBJECT);
    if (call.fault() instanceof Fault.ErrorForKeys error && error.keys().test(key)) {
      throw new Refusal(200, error.code(), "Injected fault");
    }
  }
}
