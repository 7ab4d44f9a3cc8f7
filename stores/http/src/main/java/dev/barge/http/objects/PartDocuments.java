package dev.barge.http.objects;

import dev.barge.http.Xml;
import dev.barge.http.objects.MultipartUpload.StoredPart;
import dev.barge.store.Checksum;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The XML in which S3, and the services that follow it, name an upload's parts. */
public final class PartDocuments {
  private static final int MAX_PARTS = 10_000;

  private PartDocuments() {}

  /** A listed part's number. No service has higher ones, so a list of parts must end. */
  public static int number(String text) throws IOException {
    int number = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    if (number < 1 || number > MAX_PARTS) {
      throw new IOException("The reply has a part whose number is not from 1 to " + MAX_PARTS);
    }
    return number;
  }

  /**
   * The parts by number.
   *
   * @param pages asks for a page of ListParts
   * @param checksum finds one in a part's element
   */
  public static Map<Integer, StoredPart> list(
      String uri, boolean all, Request.Sender<Xml> pages, Function<Xml, @Nullable String> checksum)
      throws StoreException {
    TreeMap<Integer, StoredPart> parts = new TreeMap<>();
    Map<String, String> query = all ? Map.of() : Map.of("max-parts", "1");
    while (true) {
      int known = parts.size();
      Xml page = pages.send(query);
      try {
        for (Xml part : page.children()) {
          if (part.name.equals("Part")) {
            parts.put(
                number(part.required("PartNumber")),
                new StoredPart(part.required("ETag"), checksum.apply(part)));
          }
        }
      } catch (IOException e) {
        throw StoreException.unavailable(
            uri, "the list of its parts cannot be read. Check the endpoint.", e);
      }
      if (!all || !Boolean.parseBoolean(page.text("IsTruncated")) || parts.size() == known) {
        return parts;
      }
      query = Map.of("part-number-marker", parts.lastKey().toString());
    }
  }

  /**
   * The request to complete an upload.
   *
   * @param crc32cs one for each part, or none
   */
  public static byte[] completion(List<String> etags, List<Checksum> crc32cs) {
    StringBuilder xml = new StringBuilder("<CompleteMultipartUpload>");
    for (int index = 0; index < etags.size(); index++) {
      xml.append("<Part><PartNumber>").append(index + 1).append("</PartNumber>");
      xml.append("<ETag>").append(Xml.escape(etags.get(index))).append("</ETag>");
      if (!crc32cs.isEmpty()) {
        xml.append("<ChecksumCRC32C>")
            .append(crc32cs.get(index).base64())
            .append("</ChecksumCRC32C>");
      }
      xml.append("</Part>");
    }
    return xml.append("</CompleteMultipartUpload>").toString().getBytes(StandardCharsets.UTF_8);
  }
}
