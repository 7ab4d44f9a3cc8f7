package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What Alibaba OSS and Tencent COS have in common. A bucket is named by the host, so the server
 * also takes requests as an HTTP proxy would, and no name needs to resolve. Only requests to its
 * own address may have the bucket in their path.
 */
public abstract class OssCosDialect extends Dialect {
  final String prefix;
  final Set<String> restored = ConcurrentHashMap.newKeySet();
  final Set<Operation> withoutCrc = ConcurrentHashMap.newKeySet();
  final AtomicInteger completionsToDamage = new AtomicInteger();

  final Map<String, String> domains = new ConcurrentHashMap<>();

  final OssCosObjects objects = new OssCosObjects(this);

  OssCosDialect(String prefix) {
    this.prefix = prefix;
  }

  /** Makes an archived object readable. */
  public void restore(String bucket, String key) {
    restored.add(bucket + "/" + key);
  }

  /** Has a custom domain stand for a bucket. */
  public void bind(String domain, String bucket) {
    domains.put(domain, bucket);
  }

  /** Leaves the CRC-64 out of the replies to these operations. */
  public void omitCrc(Operation... operations) {
    withoutCrc.addAll(List.of(operations));
  }

  /** Makes this many multipart uploads end as an object whose parts are in the wrong order. */
  public void damageCompletions(int count) {
    completionsToDamage.set(count);
  }

  /** The id of the key that a request claims to be signed with, or an empty string. */
  abstract String keyId(String authorization);

  /** The path is decoded, and has the bucket only if the request's had. */
  abstract void checkSignature(S3Request request, String method, String path, String secret);

  abstract String pathStyleCode();

  abstract Refusal expired();

  abstract String badMd5Code();

  abstract void checkKey(String key);

  abstract void checkMetadata(Map<String, String> metadata);

  /** The first is the default. Those that need restoring have "archive" in their names. */
  abstract List<String> classes();

  abstract Set<String> encryptions();

  abstract long minPartBytes();

  abstract long maxCopyBytes();

  /** A copy's source, as bucket, slash and encoded key. */
  abstract String copySource(String header);

  /** The metadata directive that gives a copy the metadata in its request. */
  abstract String replaceDirective();

  /** The same for its tags. */
  abstract String replaceTagsDirective();

  abstract String etag(String lowerCaseHex);

  abstract Reply list(Call call);

  /** Whether a range outside the object is refused, and not ignored. */
  abstract boolean refusesBadRange(Call call);

  /** Adds a copy's CRC-64 where the service has it. */
  abstract Reply copied(Call call, Xml result, @Nullable String crc64);

  @Override
  S3Request parse(RequestHead head) {
    String[] target = target(head).split("\\?", 2);
    String path = path(head);
    String bucket = head.header("host").split("\\.", 2)[0];
    if (domains.containsKey(head.header("host"))) {
      bucket = domains.get(head.header("host"));
    } else if (isAddress(head)) {
      String[] halves = path.substring(1).split("/", 2);
      bucket = halves[0];
      path = halves.length == 2 ? "/" + halves[1] : "/";
    } else if (bucket.equals("cos") || bucket.matches("oss-[a-z]{2}-.*")) {
      throw new Refusal(403, pathStyleCode(), "The bucket must be named in the host");
    }
    Map<String, String> query = UriCoding.decodeForm(target.length == 2 ? target[1] : "");
    String key = path.substring(1);
    return new S3Request(
        operation(head, bucket, key, query),
        bucket,
        key,
        query,
        head.headers(),
        head.contentLength(),
        keyId(head.header("authorization")));
  }

  private static boolean isAddress(RequestHead head) {
    return head.header("host").matches("(localhost|[0-9.]+)(:\\d+)?");
  }

  private static String target(RequestHead head) {
    return head.target().replaceFirst("^http://[^/]+", "");
  }

  private static String path(RequestHead head) {
    String path = target(head).split("\\?", 2)[0];
    if (!path.startsWith("/")) {
      throw new Refusal(400, "InvalidURI", "Could not parse the URI");
    }
    return UriCoding.decode(path);
  }

  private Operation operation(
      RequestHead head, String bucket, String key, Map<String, String> query) {
    Map<String, String> asAmazon = new HashMap<>(query);
    if (key.isEmpty() && head.method().equals("GET")) {
      asAmazon.remove("marker");
      asAmazon.put("list-type", "2");
    }
    Map<String, String> copy =
        head.header(prefix + "copy-source").isEmpty() ? Map.of() : Map.of("x-amz-copy-source", "");
    return Operation.of(new RequestHead(head.method(), head.target(), copy), bucket, key, asAmazon);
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
      checkSignature(request, head.method(), path(head), secret(server.accounts, request));
      if (request.headers().keySet().stream().anyMatch(name -> name.startsWith("x-amz-"))
          || request.header("content-encoding").contains("aws-chunked")) {
        throw Refusal.invalidArgument("Amazon's headers and framing are not supported");
      }
      checkKey(request.key());
      if (request.operation().action != null) {
        server.accounts.require(request, request.operation().action);
      }
      if (!head.method().matches("GET|HEAD")
          && !(request.header("if-match") + request.header("if-none-match")).isEmpty()) {
        throw new Refusal(
            400,
            "NotImplemented",
            "A header you provided implies functionality that is not implemented");
      }
      var call = new Call(server, connection, request, null, fault);
      Tagging.requireRight(call, prefix);
      return run(call);
    } catch (Refusal refusal) {
      return error(refusal);
    }
  }

  private String secret(Accounts accounts, S3Request request) {
    if (request.accessKeyId().isEmpty()) {
      throw Refusal.accessDenied("The request is not signed in a way that this bucket accepts");
    }
    try {
      return accounts.secretOf(request.accessKeyId(), request.header(prefix + "security-token"));
    } catch (Refusal refusal) {
      throw refusal.code.equals("ExpiredToken") ? expired() : refusal;
    }
  }

  private Reply run(Call call) throws IOException {
    return switch (call.request().operation()) {
      case HEAD_BUCKET -> describeBucket(call);
      case LIST_OBJECTS -> list(call);
      case HEAD_OBJECT, GET_OBJECT -> objects.read(call);
      case PUT_OBJECT -> objects.put(call);
      case COPY_OBJECT -> objects.copy(call);
      case DELETE_OBJECT -> Deletes.deleteOne(call);
      case DELETE_OBJECTS -> Deletes.deleteMany(call);
      case CREATE_MULTIPART_UPLOAD -> objects.create(call);
      case UPLOAD_PART -> objects.uploadPart(call);
      case UPLOAD_PART_COPY -> objects.copyPart(call);
      case COMPLETE_MULTIPART_UPLOAD -> objects.complete(call);
      case ABORT_MULTIPART_UPLOAD -> Multipart.abort(call);
      case LIST_PARTS -> parts(call);
      case GET_OBJECT_TAGGING -> Tagging.read(call);
      case GET_BUCKET_VERSIONING ->
          Reply.ok(
              new Xml("VersioningConfiguration")
                  .add("Status", call.has(Quirk.VERSIONING) ? "Suspended" : null));
      default -> throw Refusal.notImplemented("The fake does not implement this operation");
    };
  }

  Reply describeBucket(Call call) {
    call.bucket();
    return Reply.empty(200);
  }

  /** The key as the replies that begin and complete an upload have it. COS never encodes it. */
  String keyInUploadReply(S3Request request) {
    return request.key();
  }

  Reply parts(Call call) {
    return UploadListings.parts(call);
  }

  @Override
  Reply error(Refusal refusal) {
    return Reply.error(
        refusal.code.equals("BadDigest")
            ? new Refusal(400, badMd5Code(), "The Content-MD5 is not the body's")
            : refusal);
  }

  /** S3's page for other parameters, without its declaration and without Amazon's checksums. */
  static String amazonPage(Call call, Map<String, String> query) {
    S3Request asked = call.request();
    var request =
        new S3Request(
            asked.operation(), asked.bucket(), "", query, asked.headers(), 0, asked.accessKeyId());
    Reply page =
        new ObjectListing(new Call(call.server(), call.connection(), request, null, null)).page();
    return text(page).replaceAll("<(Checksum\\w+)>[^<]*</\\1>", "");
  }

  /** A document without its declaration. */
  static String text(Reply reply) {
    return new String(reply.body().toBytes(), UTF_8).substring(Xml.DECLARATION.length());
  }

  /** Headers are read as Latin-1, and signed as UTF-8. */
  static String headerText(S3Request request, String name) {
    return new String(request.header(name).getBytes(ISO_8859_1), UTF_8);
  }

  @Override
  String requestIdHeader() {
    return prefix + "request-id";
  }
}
