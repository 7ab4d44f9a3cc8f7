package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Google Cloud Storage: its JSON API, the XML API's reads and multipart uploads, and the servers
 * that give out access tokens. A request for a token is logged as {@link Operation#ASSUME_ROLE}.
 */
public final class GcsDialect extends Dialect {
  private static final Pattern JSON_PATH =
      Pattern.compile(
          "(/upload|/download)?/storage/v1/b/([^/]+)/o(?:/([^/]+)(?:/rewriteTo/b/([^/]+)/o/([^/]+))?)?");
  private static final String BATCH_PATH = "/batch/storage/v1";

  private final GcsAccounts accounts = new GcsAccounts();
  private final GcsObjects objects = new GcsObjects();
  private final GcsRewrites rewrites = new GcsRewrites();

  /** The form of an error depends on the request that the connection's thread is serving. */
  @SuppressWarnings("ThreadLocalUsage")
  private final ThreadLocal<Boolean> servesJson = ThreadLocal.withInitial(() -> false);

  private volatile boolean packsDownloads;
  private volatile String unsetCacheControl = "private, max-age=0";

  /** Serves objects that have no Cache-Control as it does those that everyone may read. */
  public void servePublicly(boolean withCustomerManagedKey) {
    unsetCacheControl =
        withCustomerManagedKey ? "no-cache, no-store, max-age=0" : "public, max-age=3600";
  }

  /** Sends plain objects packed to those who accept gzip, as a proxy on the way might. */
  public void packDownloads() {
    packsDownloads = true;
  }

  public GcsAccounts accounts() {
    return accounts;
  }

  @Override
  S3Request parse(RequestHead head) {
    String[] target = head.target().split("\\?", 2);
    Matcher json = JSON_PATH.matcher(target[0]);
    servesJson.set(json.matches() || target[0].equals(BATCH_PATH));
    Map<String, String> query = UriCoding.decodeForm(target.length == 2 ? target[1] : "");
    if (GcsTokenService.serves(target[0])) {
      return request(Operation.ASSUME_ROLE, "", "", query, head);
    }
    if (target[0].equals(BATCH_PATH)) {
      return request(Operation.DELETE_OBJECTS, "", "", query, head);
    }
    if (!json.matches()) {
      String[] path = decodePath(target[0].substring(1)).split("/", 2);
      String key = path.length == 2 ? path[1] : "";
      return request(xmlOperation(head.method(), key, query), path[0], key, query, head);
    }
    if (json.group(4) != null) {
      Map<String, String> naming = new HashMap<>(query);
      naming.put(GcsRewrites.SOURCE_BUCKET, json.group(2));
      naming.put(GcsRewrites.SOURCE_OBJECT, decodePath(json.group(3)));
      Operation copy = head.method().equals("POST") ? Operation.COPY_OBJECT : Operation.UNSUPPORTED;
      return request(copy, json.group(4), decodePath(json.group(5)), naming, head);
    }
    String key = json.group(3) == null ? query.getOrDefault("name", "") : decodePath(json.group(3));
    return request(jsonOperation(head.method(), json, query), json.group(2), key, query, head);
  }

  /** A plus in a path is itself. */
  private static String decodePath(String text) {
    return UriCoding.decode(text.replace("+", "%2B"));
  }

  private static S3Request request(
      Operation operation, String bucket, String key, Map<String, String> query, RequestHead head) {
    return new S3Request(operation, bucket, key, query, head.headers(), head.contentLength(), "");
  }

  private static Operation jsonOperation(String method, Matcher path, Map<String, String> query) {
    if ("/upload".equals(path.group(1))) {
      return method.equals("POST") && "multipart".equals(query.get("uploadType"))
          ? Operation.PUT_OBJECT
          : Operation.UNSUPPORTED;
    }
    if (path.group(3) == null) {
      return method.equals("GET") ? Operation.LIST_OBJECTS : Operation.UNSUPPORTED;
    }
    return switch (method) {
      case "GET" -> "media".equals(query.get("alt")) ? Operation.GET_OBJECT : Operation.HEAD_OBJECT;
      case "DELETE" -> Operation.DELETE_OBJECT;
      default -> Operation.UNSUPPORTED;
    };
  }

  private static Operation xmlOperation(String method, String key, Map<String, String> query) {
    String upload = query.containsKey("uploadId") ? " uploadId" : "";
    return switch (key.isEmpty() ? "" : method + (query.containsKey("uploads") ? " new" : upload)) {
      case "GET" -> Operation.GET_OBJECT;
      case "HEAD" -> Operation.HEAD_OBJECT;
      case "POST new" -> Operation.CREATE_MULTIPART_UPLOAD;
      case "PUT uploadId" -> Operation.UPLOAD_PART;
      case "GET uploadId" -> Operation.LIST_PARTS;
      case "POST uploadId" -> Operation.COMPLETE_MULTIPART_UPLOAD;
      case "DELETE uploadId" -> Operation.ABORT_MULTIPART_UPLOAD;
      default -> Operation.UNSUPPORTED;
    };
  }

  @Override
  Reply answer(
      ServerState server,
      HttpConnection connection,
      RequestHead head,
      S3Request request,
      @Nullable Fault fault)
      throws IOException {
    if (request.operation() == Operation.ASSUME_ROLE) {
      return GcsTokenService.answer(accounts, head, connection.body());
    }
    try {
      if (request.operation() != Operation.DELETE_OBJECTS) {
        accounts.authorize(head.header("authorization"), request.operation());
      }
      return run(new GcsCall(server, objects, connection, request, servesJson.get(), fault));
    } catch (Refusal refusal) {
      return error(refusal);
    }
  }

  private Reply run(GcsCall call) throws IOException {
    return switch (call.request().operation()) {
      case LIST_OBJECTS -> GcsListing.page(call);
      case HEAD_OBJECT ->
          call.json() ? GcsReads.describe(call) : GcsReads.read(call, false, unsetCacheControl);
      case GET_OBJECT -> GcsReads.read(call, packsDownloads, unsetCacheControl);
      case PUT_OBJECT -> GcsWrites.insert(call);
      case COPY_OBJECT -> rewrites.step(call);
      case DELETE_OBJECT -> GcsWrites.delete(call);
      case DELETE_OBJECTS -> GcsBatch.answer(call, this);
      case CREATE_MULTIPART_UPLOAD -> GcsMultipart.create(call);
      case UPLOAD_PART -> GcsMultipart.uploadPart(call);
      case LIST_PARTS -> GcsMultipart.listParts(call);
      case COMPLETE_MULTIPART_UPLOAD -> GcsMultipart.complete(call);
      case ABORT_MULTIPART_UPLOAD -> GcsMultipart.abort(call);
      default -> throw Refusal.notImplemented("The fake does not implement this operation");
    };
  }

  @Override
  Reply error(Refusal refusal) {
    return servesJson.get() ? GcsJson.error(refusal) : Reply.error(refusal);
  }

  @Override
  String requestIdHeader() {
    return "x-guploader-uploadid";
  }
}
