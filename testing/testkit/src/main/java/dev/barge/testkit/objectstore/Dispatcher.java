package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Makes the checks that all S3 operations share, then runs the operation. */
final class Dispatcher {
  private Dispatcher() {}

  static Reply answer(
      ServerState server,
      HttpConnection connection,
      RequestHead head,
      S3Request request,
      @Nullable Fault fault)
      throws IOException {
    Bucket bucket = server.buckets.get(request.bucket());
    try {
      Signature signature = authenticate(server.accounts, head, request);
      if (bucket != null && signature != null && !signature.region.equals(bucket.region)) {
        return server.quirks.contains(Quirk.OPT_IN_REGIONS)
            ? wrongOptInRegion(request, bucket.region)
            : wrongRegion(signature.region, bucket.region);
      }
      S3Request named =
          bucket != null && server.quirks.contains(Quirk.FOLDS_UNICODE)
              ? Cloudflare.asStored(request, bucket)
              : request;
      var call = new Call(server, connection, named, signature, fault);
      checkFraming(call);
      checkChecksumSupport(call);
      Bucket.checkKey(request.key());
      Action action = request.operation().action;
      if (action != null) {
        server.accounts.require(request, action);
      }
      Tagging.requireRight(call, "x-amz-");
      Reply reply = run(call);
      return bucket != null && bucket.requesterPays
          ? reply.with("x-amz-request-charged", "requester")
          : reply;
    } catch (Refusal refusal) {
      Reply reply = Reply.error(refusal);
      // AWS tells a bucket's region even to those it refuses.
      return bucket != null && request.key().isEmpty()
          ? reply.with("x-amz-bucket-region", bucket.region)
          : reply;
    }
  }

  private static @Nullable Signature authenticate(
      Accounts accounts, RequestHead head, S3Request request) {
    if (head.header("authorization").isEmpty()) {
      if (!accounts.allowsAnonymous()) {
        throw Refusal.accessDenied("Access Denied");
      }
      return null;
    }
    String payloadHash = head.header("x-amz-content-sha256");
    Payload.checkHashHeader(payloadHash);
    return Signature.verify(head, request, accounts, "s3", payloadHash);
  }

  private static Reply wrongRegion(String used, String expected) {
    var refusal =
        new Refusal(
            400,
            "AuthorizationHeaderMalformed",
            "The authorization header is malformed; the region '%s' is wrong; expecting '%s'"
                .formatted(used, expected));
    return Reply.xml(refusal.status, refusal.toXml().add("Region", expected).toString())
        .with("x-amz-bucket-region", expected);
  }

  private static Reply wrongOptInRegion(S3Request request, String expected) {
    Reply reply =
        Reply.error(
            new Refusal(
                400,
                "IllegalLocationConstraintException",
                "The location constraint is incompatible for the region specific endpoint"));
    return request.operation() == Operation.HEAD_BUCKET
        ? reply.with("x-amz-bucket-region", expected)
        : reply;
  }

  private static void checkFraming(Call call) {
    boolean awsChunked = call.header("x-amz-content-sha256").startsWith("STREAMING-");
    if (awsChunked && call.has(Quirk.REJECTS_AWS_CHUNKED)) {
      throw Refusal.notImplemented("aws-chunked encoding is not supported");
    }
    if (awsChunked && !call.has("x-amz-decoded-content-length")) {
      throw new Refusal(
          411, "MissingContentLength", "You must provide the x-amz-decoded-content-length header");
    }
    if (!awsChunked && call.has("transfer-encoding")) {
      throw Refusal.notImplemented(
          "Transfer-Encoding implies functionality that is not implemented");
    }
  }

  private static void checkChecksumSupport(Call call) {
    for (String name : call.request().headers().keySet()) {
      if (Call.isChecksumHeader(name) && !name.equals("x-amz-checksum-mode")) {
        if (call.has(Quirk.REJECTS_CHECKSUMS_WITH_400)
            || (call.has(Quirk.NO_CHECKSUMS_OF_UPLOADS)
                && call.request().operation() == Operation.COMPLETE_MULTIPART_UPLOAD)) {
          throw Refusal.invalidArgument("Unsupported header: " + name);
        }
        if (call.has(Quirk.REJECTS_CHECKSUMS_WITH_501)) {
          throw Refusal.notImplemented(
              "A header you provided implies functionality that is not implemented: " + name);
        }
      }
    }
  }

  private static Reply run(Call call) throws IOException {
    return switch (call.request().operation()) {
      case CREATE_BUCKET -> createBucket(call);
      case HEAD_BUCKET -> Reply.empty(200).with("x-amz-bucket-region", call.bucket().region);
      case LIST_OBJECTS -> new ObjectListing(call).page();
      case HEAD_OBJECT, GET_OBJECT ->
          call.has(Quirk.UNPACKS_GZIP) ? Cloudflare.read(call) : Reads.read(call);
      case PUT_OBJECT -> Writes.put(call);
      case COPY_OBJECT -> Writes.copy(call);
      case DELETE_OBJECT -> Deletes.deleteOne(call);
      case DELETE_OBJECTS -> Deletes.deleteMany(call);
      case CREATE_MULTIPART_UPLOAD -> Multipart.create(call);
      case UPLOAD_PART -> Multipart.uploadPart(call);
      case UPLOAD_PART_COPY -> Multipart.copyPart(call);
      case COMPLETE_MULTIPART_UPLOAD -> Completion.complete(call);
      case ABORT_MULTIPART_UPLOAD -> Multipart.abort(call);
      case LIST_PARTS -> UploadListings.parts(call);
      case LIST_MULTIPART_UPLOADS -> UploadListings.uploads(call);
      case GET_OBJECT_TAGGING -> Tagging.read(call);
      case ASSUME_ROLE, GET_BUCKET_VERSIONING, UNSUPPORTED ->
          throw Refusal.notImplemented("The fake does not implement this operation");
    };
  }

  private static Reply createBucket(Call call) throws IOException {
    Signature signature = call.signature();
    if (signature == null) {
      throw Refusal.accessDenied("Anonymous users cannot create buckets");
    }
    String region =
        call.request().bodyLength() == 0
            ? FakeS3.REGION
            : ReceivedBody.ofXml(call, "CreateBucketConfiguration", null)
                .text("LocationConstraint");
    if (!region.equals(signature.region)) {
      throw new Refusal(
          400,
          "IllegalLocationConstraintException",
          "The location constraint is incompatible with the region of this request");
    }
    call.server().createBucket(call.request().bucket(), region);
    return Reply.empty(200).with("location", "/" + call.request().bucket());
  }
}
