package dev.barge.http.objects;

import dev.barge.http.Response;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The body of a reply that was checked to hold exactly the range that was asked for. */
public record ObjectDownload(String uri, Response response, Details details) implements Download {

  public static Request request(Entry file, ByteRange range) {
    return Request.object("GET", file.path()).headers(requestHeaders(file, range));
  }

  /** Asks for the stored bytes. A whole file has no range, since only then do checksums come. */
  public static Map<String, String> requestHeaders(Entry file, ByteRange range) {
    Map<String, String> headers = new HashMap<>();
    headers.put("accept-encoding", "identity");
    if (range.length() != file.size()) {
      headers.put("range", "bytes=" + span(range));
    }
    return headers;
  }

  public static String span(ByteRange range) {
    return range.offset() + "-" + (range.end() - 1);
  }

  /** Takes over a successful reply to a {@link #request}. */
  public static Download of(
      String uri, Entry file, ByteRange range, Response response, Details details)
      throws StoreException {
    if (range.length() != file.size()
        && !("bytes " + span(range) + "/" + file.size()).equals(response.header("content-range"))) {
      response.close();
      throw StoreException.failed(uri, "the server did not send the range that was asked for.");
    }
    String length = response.header("content-length");
    if (length != null && !length.equals(Long.toString(range.length()))) {
      response.close();
      throw StoreException.changed(uri);
    }
    return new ObjectDownload(uri, response, details);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws StoreException {
    try {
      return response.read(buffer, offset, length);
    } catch (IOException e) {
      throw response.route().explain(uri, e, "Check the endpoint.");
    }
  }

  @Override
  public void close() {
    response.close();
  }
}
