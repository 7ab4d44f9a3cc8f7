package dev.barge.acceptance.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.util.DateTimeRfc1123;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.specialized.BlockBlobClient;
import dev.barge.acceptance.support.AzureProxy.Call;
import dev.barge.acceptance.support.AzureProxy.Reply;
import dev.barge.acceptance.support.AzureProxy.Server;
import dev.barge.testkit.site.AzureSite;
import java.io.IOException;
import java.net.URI;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Makes an Azurite container act as one of an account with a hierarchical namespace: writes create
 * their directories, a name is a file's or a directory's, only an empty directory can be deleted, a
 * slash sorts first in listings, a file that ABFS wrote takes no blocks, and files can be renamed.
 */
public final class AzureHierarchy implements AzureProxy.Rule {
  private static final String METADATA = "x-ms-meta-";

  /** Azure allows 63, among which it counts the account and the container. */
  private static final int MAX_COMPONENTS = 61;

  static final String RENAME_SOURCE = "x-ms-rename-source";

  private final AzureSite flat;
  private final Set<String> directories = ConcurrentHashMap.newKeySet();
  public final Set<String> writtenByAbfs = ConcurrentHashMap.newKeySet();
  public volatile int pageKeys = 5000;

  public AzureHierarchy(AzureSite flat) {
    this.flat = flat;
  }

  @Override
  public Reply answer(Call call, Server next) throws IOException, InterruptedException {
    if (call.blob().endsWith("/")
        || call.blob().contains("//")
        || call.blob().split("/", -1).length > MAX_COMPONENTS) {
      return Reply.error(400, "InvalidUri");
    }
    if (call.operation().startsWith("PUT block") && writtenByAbfs.contains(call.blob())) {
      return Reply.error(409, "BlobOperationNotSupported");
    }
    if (call.headers.containsKey("x-ms-tags")) {
      return Reply.error(400, "FeatureNotYetSupportedForHierarchicalNamespaceAccounts");
    }
    if (call.headers.containsKey(RENAME_SOURCE)) {
      return rename(call);
    }
    return switch (call.operation()) {
      case "GET list" -> list(call, next.answer(call));
      case "PUT", "PUT blocklist" -> put(call, next);
      case "PUT metadata" -> setMetadata(call);
      case "DELETE" -> delete(call, next);
      case "HEAD" -> {
        Reply reply = next.answer(call);
        reply.headers.put(
            "x-ms-resource-type", directories.contains(call.blob()) ? "directory" : "file");
        yield reply;
      }
      default -> next.answer(call);
    };
  }

  private synchronized Reply put(Call call, Server next) throws IOException, InterruptedException {
    String name = call.blob();
    if (directories.contains(name)) {
      return Reply.error(409, "PathConflict");
    }
    for (String parent : parents(name)) {
      if (isFile(parent)) {
        return Reply.error(409, "PathConflict");
      }
      if (directories.add(parent)) {
        flat.makeDirectory(parent);
      }
    }
    Reply reply = next.answer(call);
    if (reply.status == 201) {
      writtenByAbfs.remove(name);
    }
    if (reply.status == 201 && call.headers.containsKey(METADATA + "hdi_isfolder")) {
      directories.add(name);
    }
    return reply;
  }

  private synchronized Reply rename(Call call) {
    String[] path = URI.create(call.headers.get(RENAME_SOURCE)).getPath().split("/", 3);
    BlockBlobClient source = flat.blob(path[2]);
    if (!path[1].equals(source.getContainerName()) || !source.exists()) {
      return Reply.error(404, "SourcePathNotFound");
    }
    BlockBlobClient target = flat.blob(call.blob());
    String etag =
        target.exists() ? '"' + target.getProperties().getETag().replace("\"", "") + '"' : null;
    if (etag != null && call.headers.containsKey("if-none-match")) {
      return Reply.error(409, "PathAlreadyExists");
    }
    if (call.headers.containsKey("if-match") && !call.headers.get("if-match").equals(etag)) {
      return Reply.error(412, "ConditionNotMet");
    }
    // Azurite has finished a copy by the time that it answers.
    target.beginCopy(source.getBlobUrl(), null);
    source.delete();
    writtenByAbfs.remove(call.blob());
    return new Reply(201, new byte[0]);
  }

  private Reply setMetadata(Call call) {
    Map<String, String> metadata = new HashMap<>(AzureSite.DIRECTORY);
    for (Map.Entry<String, String> header : call.headers.entrySet()) {
      if (header.getKey().startsWith(METADATA)
          && metadata.put(header.getKey().substring(METADATA.length()), header.getValue())
              != null) {
        return Reply.error(400, "InvalidMetadata");
      }
    }
    flat.blob(call.blob()).setMetadata(metadata);
    return new Reply(200, new byte[0]);
  }

  private synchronized Reply delete(Call call, Server next)
      throws IOException, InterruptedException {
    if (directories.contains(call.blob()) && !flat.blobs(call.blob() + "/").isEmpty()) {
      return Reply.error(409, "DirectoryIsNotEmpty");
    }
    Reply reply = next.answer(call);
    if (reply.status == 202) {
      directories.remove(call.blob());
    }
    return reply;
  }

  private boolean isFile(String name) {
    return !directories.contains(name) && flat.blob(name).exists();
  }

  private static List<String> parents(String name) {
    return IntStream.range(0, name.length())
        .filter(i -> name.charAt(i) == '/')
        .mapToObj(i -> name.substring(0, i))
        .toList();
  }

  /** Azurite's own answer only shows whether the request was authorized. */
  private Reply list(Call call, Reply ofAzurite) {
    String prefix = call.query("prefix");
    if (ofAzurite.status != 200) {
      return ofAzurite;
    }
    if (parents(prefix).stream().anyMatch(this::isFile)) {
      return Reply.error(409, "PathConflict");
    }
    boolean oneLevel = !call.query("delimiter").isEmpty();
    String from =
        call.query("marker").isEmpty()
            ? rank(call.query("startFrom"))
            : new String(HexFormat.of().parseHex(call.query("marker")), UTF_8);
    List<BlobItem> left =
        flat.blobs(prefix).stream()
            .filter(blob -> !oneLevel || blob.getName().indexOf('/', prefix.length()) < 0)
            .filter(blob -> rank(blob.getName()).compareTo(from) >= 0)
            .sorted(Comparator.comparing(blob -> rank(blob.getName())))
            .toList();
    String wanted = call.query("maxresults");
    int count = call.isBarges() ? Math.min(pageKeys, Integer.parseInt(wanted)) : left.size();
    StringBuilder xml = new StringBuilder("<EnumerationResults><Blobs>");
    left.stream().limit(count).forEach(blob -> xml.append(element(blob, oneLevel)));
    xml.append("</Blobs><NextMarker>");
    if (count < left.size()) {
      xml.append(HexFormat.of().formatHex(rank(left.get(count).getName()).getBytes(UTF_8)));
    }
    return Reply.xml(200, xml + "</NextMarker></EnumerationResults>");
  }

  private static String rank(String name) {
    return name.replace('/', '\0');
  }

  private static String element(BlobItem blob, boolean oneLevel) {
    String name = blob.getName().replace("&", "&amp;").replace("<", "&lt;");
    boolean isDirectory = AzureSite.isDirectory(blob);
    if (isDirectory && oneLevel) {
      return "<BlobPrefix><Name>" + name + "/</Name></BlobPrefix>";
    }
    return """
        <Blob><Name>%s</Name><Properties><Last-Modified>%s</Last-Modified><Etag>%s</Etag>\
        <ResourceType>%s</ResourceType><Content-Length>%d</Content-Length></Properties>\
        <Metadata>%s</Metadata></Blob>"""
        .formatted(
            name,
            DateTimeRfc1123.toRfc1123String(blob.getProperties().getLastModified()),
            blob.getProperties().getETag(),
            isDirectory ? "directory" : "file",
            blob.getProperties().getContentLength(),
            isDirectory ? "<hdi_isfolder>true</hdi_isfolder>" : "");
  }
}
