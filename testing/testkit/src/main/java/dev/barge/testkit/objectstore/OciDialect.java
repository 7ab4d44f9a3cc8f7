package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Oracle Cloud Object Storage's native API. As there, a denial is a 404 and every fault of a
 * signature the same 401.
 *
 * <p>The fake's buckets are those of {@link #NAMESPACE}; see {@link #bucketOf} for others. A direct
 * {@link FakeS3#put} makes an object with a CRC32C unless its algorithm is {@code NONE}, and its
 * classes {@code STANDARD_IA} and {@code GLACIER} stand for OCI's tiers.
 */
public final class OciDialect extends Dialect {
  public static final String NAMESPACE = "fakens";

  private static final Pattern PATH =
      Pattern.compile("/n/([^/]+)/b/([^/]+)/(o|u|actions)(?:/(.+))?");
  private static final Map<Operation, Set<String>> PARAMETERS =
      Map.of(
          Operation.LIST_OBJECTS,
          Set.of("prefix", "start", "startAfter", "limit", "delimiter", "fields"),
          Operation.UPLOAD_PART,
          Set.of("uploadId", "uploadPartNum"),
          Operation.COMPLETE_MULTIPART_UPLOAD,
          Set.of("uploadId"),
          Operation.ABORT_MULTIPART_UPLOAD,
          Set.of("uploadId"),
          Operation.LIST_PARTS,
          Set.of("uploadId", "limit", "page"));

  private final OciIdentities identities = new OciIdentities();
  private final OciObjects objects = new OciObjects();
  private volatile boolean knowsBatches = true;

  /** The fake's name for a bucket of any namespace. */
  public static String bucketOf(String namespace, String bucket) {
    return namespace.equals(NAMESPACE) ? bucket : namespace + "." + bucket;
  }

  public OciIdentities identities() {
    return identities;
  }

  /** Puts an archived object in the state {@code Restoring} or {@code Restored}. */
  public void setArchivalState(String bucket, String key, String state) {
    objects.setArchivalState(bucket, key, state);
  }

  /** Makes this a server from before batchDeleteObjects. */
  public void forgetBatchDeletes() {
    knowsBatches = false;
  }

  @Override
  S3Request parse(RequestHead head) {
    String[] target = head.target().split("\\?", 2);
    Matcher path = PATH.matcher(target[0]);
    if (!path.matches()) {
      throw unknownResource();
    }
    // A plus is a space only in the query.
    String name = UriCoding.decode(Objects.toString(path.group(4), "").replace("+", "%2B"));
    Map<String, String> query = UriCoding.decodeForm(target.length == 2 ? target[1] : "");
    Operation operation = operation(head.method(), path.group(3), name);
    return new S3Request(
        PARAMETERS.getOrDefault(operation, Set.of()).containsAll(query.keySet())
            ? operation
            : Operation.UNSUPPORTED,
        bucketOf(path.group(1), path.group(2)),
        path.group(3).equals("actions") ? "" : name,
        query,
        head.headers(),
        head.contentLength(),
        OciSignature.keyId(head));
  }

  private static Operation operation(String method, String resource, String name) {
    String of = resource.equals("actions") ? " " + name : name.isEmpty() ? "" : " NAME";
    return switch (method + " " + resource + of) {
      case "GET o" -> Operation.LIST_OBJECTS;
      case "HEAD o NAME" -> Operation.HEAD_OBJECT;
      case "GET o NAME" -> Operation.GET_OBJECT;
      case "PUT o NAME" -> Operation.PUT_OBJECT;
      case "DELETE o NAME" -> Operation.DELETE_OBJECT;
      case "POST actions batchDeleteObjects" -> Operation.DELETE_OBJECTS;
      case "POST u" -> Operation.CREATE_MULTIPART_UPLOAD;
      case "PUT u NAME" -> Operation.UPLOAD_PART;
      case "POST u NAME" -> Operation.COMPLETE_MULTIPART_UPLOAD;
      case "DELETE u NAME" -> Operation.ABORT_MULTIPART_UPLOAD;
      case "GET u NAME" -> Operation.LIST_PARTS;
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
    try {
      byte[] document = OciSignature.documentOf(head, connection);
      OciIdentities.Caller caller = identities.caller(request.accessKeyId());
      OciSignature.verify(head, document, caller.key(), identities.now());
      Action action = request.operation().action;
      if (!head.target().startsWith("/n/" + caller.namespace() + "/")
          || !server.buckets.containsKey(request.bucket())
          || (action != null && !allows(server, request, action))) {
        throw bucketNotFound();
      }
      return dated(run(new Call(server, connection, request, null, fault), document));
    } catch (Refusal refusal) {
      return error(refusal);
    }
  }

  static boolean allows(ServerState server, S3Request request, Action action) {
    try {
      server.accounts.require(request, action);
      return true;
    } catch (Refusal denial) {
      return false;
    }
  }

  private Reply run(Call call, byte[] document) throws IOException {
    return switch (call.request().operation()) {
      case LIST_OBJECTS -> OciListing.page(call);
      case HEAD_OBJECT, GET_OBJECT -> objects.read(call);
      case PUT_OBJECT -> OciObjects.put(call);
      case DELETE_OBJECT -> OciObjects.delete(call);
      case DELETE_OBJECTS -> {
        if (!knowsBatches) {
          throw unknownResource();
        }
        yield OciObjects.deleteMany(call, document);
      }
      case CREATE_MULTIPART_UPLOAD -> OciUploads.create(call, document);
      case UPLOAD_PART -> OciUploads.uploadPart(call);
      case COMPLETE_MULTIPART_UPLOAD -> OciUploads.commit(call, document);
      case ABORT_MULTIPART_UPLOAD -> Multipart.abort(call);
      case LIST_PARTS -> OciUploads.parts(call);
      default -> throw Refusal.notImplemented("The fake does not implement this operation");
    };
  }

  @Override
  Reply error(Refusal refusal) {
    return dated(OciJson.error(refusal));
  }

  private Reply dated(Reply reply) {
    return reply.with("date", Reply.HTTP_DATE.format(identities.now()));
  }

  private static Refusal bucketNotFound() {
    return new Refusal(404, "BucketNotFound", "No such bucket, or no right to do this in it");
  }

  private static Refusal unknownResource() {
    return new Refusal(404, "NotAuthorizedOrNotFound", "No such resource, or no right to it");
  }

  @Override
  String requestIdHeader() {
    return "opc-request-id";
  }
}
