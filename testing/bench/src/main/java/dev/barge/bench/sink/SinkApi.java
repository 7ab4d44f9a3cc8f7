package dev.barge.bench.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.bench.data.S3Site;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.jspecify.annotations.Nullable;

/** The requests that the tools make to copy. It checks no signature, condition or checksum. */
final class SinkApi {
  private static final String CRC32C = "x-amz-checksum-crc32c";

  private final NavigableMap<String, Stored> objects;
  private final Map<String, NavigableMap<Integer, Stored>> uploads = new ConcurrentHashMap<>();

  SinkApi(NavigableMap<String, Stored> objects) {
    this.objects = objects;
  }

  ClassicHttpResponse answer(ClassicHttpRequest request) throws IOException {
    String[] target = request.getPath().split("\\?", 2);
    String path = URLDecoder.decode(target[0], UTF_8);
    String key = path.substring(Math.min(path.length(), S3Site.BUCKET.length() + 2));
    Map<String, String> query = target.length == 1 ? Map.of() : parameters(target[1]);
    ClassicHttpResponse response = new BasicClassicHttpResponse(200);
    switch (request.getMethod()) {
      case "PUT" -> put(key, query, body(request), response);
      case "POST" -> post(key, query, response);
      case "DELETE" -> {
        objects.remove(key);
        response.setCode(204);
      }
      default -> {
        if (key.isEmpty()) {
          send(response, new ListPage(objects, query).xml());
        } else {
          get(objects.get(key), request.getFirstHeader("range"), response);
        }
      }
    }
    return response;
  }

  private static Map<String, String> parameters(String query) {
    Map<String, String> parameters = new HashMap<>();
    for (String parameter : query.split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      parameters.put(pair[0], pair.length == 1 ? "" : URLDecoder.decode(pair[1], UTF_8));
    }
    return parameters;
  }

  private static Stored body(ClassicHttpRequest request) throws IOException {
    InputStream in =
        request.getEntity() == null
            ? InputStream.nullInputStream()
            : request.getEntity().getContent();
    if (!request.containsHeader("x-amz-decoded-content-length")) {
      return Stored.drain(in, Long.MAX_VALUE);
    }
    Stored whole = Stored.drain(in, 0);
    for (long size; (size = Long.parseLong(line(in).split(";", -1)[0], 16)) > 0; line(in)) {
      whole = whole.followedBy(Stored.drain(in, size));
    }
    return whole;
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
      line.append((char) next);
    }
    return line.toString().strip();
  }

  private void put(
      String key, Map<String, String> query, Stored body, ClassicHttpResponse response) {
    String part = query.get("partNumber");
    if (part == null) {
      objects.put(key, body);
    } else {
      Objects.requireNonNull(uploads.get(query.get("uploadId"))).put(Integer.parseInt(part), body);
    }
    response.addHeader("etag", '"' + body.etag() + '"');
    response.addHeader(CRC32C, body.crc32c().base64());
  }

  private void post(String key, Map<String, String> query, ClassicHttpResponse response) {
    if (query.containsKey("uploads")) {
      String id = UUID.randomUUID().toString();
      uploads.put(id, new ConcurrentSkipListMap<>());
      response.addHeader("x-amz-checksum-algorithm", "CRC32C");
      response.addHeader("x-amz-checksum-type", "FULL_OBJECT");
      send(response, element("InitiateMultipartUploadResult", element("UploadId", id)));
      return;
    }
    Stored whole =
        Objects.requireNonNull(uploads.remove(query.get("uploadId"))).values().stream()
            .reduce(Stored::followedBy)
            .orElseThrow();
    objects.put(key, whole);
    send(
        response,
        element(
            "CompleteMultipartUploadResult",
            element("ETag", '"' + whole.etag() + '"')
                + element("ChecksumCRC32C", whole.crc32c().base64())));
  }

  private static void get(
      @Nullable Stored object, @Nullable Header range, ClassicHttpResponse response) {
    if (object == null) {
      response.setCode(404);
      send(response, element("Error", element("Code", "NoSuchKey")));
      return;
    }
    response.addHeader("etag", '"' + object.etag() + '"');
    response.addHeader("last-modified", "Wed, 01 Jan 2025 00:00:00 GMT");
    long first = 0;
    long end = object.size();
    if (range == null) {
      response.addHeader(CRC32C, object.crc32c().base64());
      response.addHeader("x-amz-checksum-type", "FULL_OBJECT");
    } else {
      String[] span = range.getValue().substring("bytes=".length()).split("-", -1);
      first = Long.parseLong(span[0]);
      end = span[1].isEmpty() ? end : Math.min(end, Long.parseLong(span[1]) + 1);
      response.setCode(206);
      response.addHeader("content-range", "bytes " + first + "-" + (end - 1) + "/" + object.size());
    }
    long offset = first;
    long length = end - first;
    response.setEntity(
        new EntityTemplate(
            length,
            ContentType.APPLICATION_OCTET_STREAM,
            null,
            out -> copy(object, offset, length, out)));
  }

  private static void copy(Stored object, long offset, long length, OutputStream out)
      throws IOException {
    if (length == 0) {
      return;
    }
    byte[] buffer = Stored.BUFFER.get();
    try (RandomAccessFile file =
        new RandomAccessFile(Objects.requireNonNull(object.content()).toFile(), "r")) {
      file.seek(offset);
      for (long left = length; left > 0; left -= buffer.length) {
        int count = (int) Math.min(left, buffer.length);
        file.readFully(buffer, 0, count);
        out.write(buffer, 0, count);
      }
    }
  }

  static String element(String name, Object content) {
    return "<" + name + ">" + content + "</" + name + ">";
  }

  private static void send(ClassicHttpResponse response, String xml) {
    response.setEntity(new StringEntity(xml, ContentType.APPLICATION_XML));
  }
}
