package dev.barge.store.s3;

import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Deletes objects, many in a request where the server can. */
final class S3Deletes {
  /** XML cannot hold control characters, and trimmed blanks would name another key. */
  private static final Pattern SAFE_IN_XML =
      Pattern.compile("(?![\\s\\p{Z}])[^\\p{Cc}\\x{FFFE}\\x{FFFF}\\x{2028}]+(?<![\\s\\p{Z}])");

  private final Bucket bucket;
  private final ConditionalWrites conditions;
  private volatile boolean batchesUnsupported;
  private volatile boolean etagsUnsupported;

  S3Deletes(Bucket bucket, ConditionalWrites conditions) {
    this.conditions = conditions;
    this.bucket = bucket;
  }

  /** The keys that the server says it deleted. */
  Set<String> batch(List<Entry> files) throws StoreException {
    List<Entry> safe =
        files.stream()
            .filter(
                file ->
                    SAFE_IN_XML.matcher(file.path()).matches()
                        && bucket.service.keyProblem(file.path()) == null)
            .toList();
    if (batchesUnsupported || safe.size() < 2) {
      return Set.of();
    }
    StringBuilder xml = new StringBuilder("<Delete><Quiet>false</Quiet>");
    boolean withEtags = !etagsUnsupported && conditions.deletesByVersion();
    for (Entry file : safe) {
      xml.append("<Object><Key>").append(Xml.escape(file.path())).append("</Key>");
      if (withEtags && !file.version().isEmpty()) {
        xml.append("<ETag>").append(Xml.escape(Etags.quote(file.version()))).append("</ETag>");
      }
      xml.append("</Object>");
    }
    byte[] body = xml.append("</Delete>").toString().getBytes(StandardCharsets.UTF_8);
    Request request =
        Request.bucket("POST", safe.get(0).path())
            .query("delete", "")
            .header("content-md5", Algorithm.MD5.of(body).base64())
            .body("application/xml", body);
    try {
      return bucket.xml(request, "DeleteResult", (result, reply) -> deleted(result));
    } catch (StoreException e) {
      e.throwUnless(StoreException.Kind.FAILED);
      if (withEtags) {
        etagsUnsupported = true;
        return batch(files);
      }
      batchesUnsupported = true;
      return Set.of();
    }
  }

  private static Set<String> deleted(Xml result) throws IOException {
    Set<String> keys = new HashSet<>();
    for (Xml element : result.children()) {
      if (element.name.equals("Deleted")) {
        keys.add(element.required("Key"));
      }
    }
    return keys;
  }
}
