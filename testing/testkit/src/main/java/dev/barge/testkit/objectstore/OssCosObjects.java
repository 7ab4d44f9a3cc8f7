package dev.barge.testkit.objectstore;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations of OSS and COS that move an object's bytes, and report their CRC-64. */
final class OssCosObjects {
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d{1,18})-(\\d{1,18})?");
  private static final Set<String> CONTENT_HEADERS =
      Set.of(
          "content-type",
          "content-encoding",
          "content-language",
          "content-disposition",
          "cache-control",
          "expires");

  private final OssCosDialect dialect;
  private final Map<Content, Long> crcs = Collections.synchronizedMap(new WeakHashMap<>());

  OssCosObjects(OssCosDialect dialect) {
    this.dialect = dialect;
  }

  Reply read(Call call) {
    StoredObject object = call.object(call.request().bucket(), call.request().key());
    requireCustomerKey(call, "", object.attributes());
    if (call.has("if-match") && !object.matches(call.header("if-match"))) {
      throw Refusal.preconditionFailed();
    }
    if (call.request().operation() == Operation.GET_OBJECT) {
      requireRestored(call.request().bucket(), call.request().key(), object);
    }
    Reply reply = range(call, object.content());
    // Attributes are kept under Amazon's names, so that tests put and see them alike in every fake.
    object
        .headers()
        .forEach((name, value) -> reply.with(name.replaceFirst("^x-amz-", dialect.prefix), value));
    if (reply.headers().putIfAbsent("content-disposition", "attachment") == null) {
      reply.with(dialect.prefix + "force-download", "true");
    }
    return withCrc(call, reply.with(Tagging.count(call, dialect.prefix, object)), object.content());
  }

  private Reply range(Call call, Content content) {
    Matcher range = RANGE.matcher(call.header("range"));
    if (call.has(Quirk.IGNORES_RANGE) || !range.matches()) {
      return Reply.of(200, content);
    }
    long size = content.length();
    long first = Long.parseLong(range.group(1));
    long last = range.group(2) == null ? size - 1 : Long.parseLong(range.group(2));
    if (first > last || (Math.max(first, last) >= size && !dialect.refusesBadRange(call))) {
      return Reply.of(200, content);
    }
    if (first >= size) {
      throw new Refusal(416, "InvalidRange", "The requested range cannot be satisfied");
    }
    last = Math.min(last, size - 1);
    return Reply.of(206, content.slice(first, last - first + 1))
        .with("content-range", "bytes " + first + "-" + last + "/" + size);
  }

  Reply put(Call call) throws IOException {
    Bucket bucket = call.bucket();
    StoredObject object = receive(call, attributes(call));
    store(call, bucket, object);
    return withCrc(call, Reply.empty(200).with("etag", object.etag()), object.content());
  }

  private void store(Call call, Bucket bucket, StoredObject object) {
    boolean forbidden =
        call.header(dialect.prefix + "forbid-overwrite").equals("true")
            && !call.has(Quirk.VERSIONING);
    synchronized (bucket) {
      if (forbidden && bucket.objects.containsKey(call.request().key())) {
        throw new Refusal(
            409, "FileAlreadyExists", "The object exists, and may not be overwritten");
      }
      bucket.put(call.request().key(), object, Map.of());
    }
  }

  private StoredObject receive(Call call, Attributes attributes) throws IOException {
    ReceivedBody body = ReceivedBody.ofData(call, null);
    return new StoredObject(
        body.content(),
        dialect.etag(call.server().etag(body.md5Hex(), attributes)),
        null,
        attributes);
  }

  private StoredObject copyOf(Call call, Content content, Attributes attributes) {
    return new StoredObject(
        content, dialect.etag(call.server().etag(content, attributes)), null, attributes);
  }

  Reply copy(Call call) {
    Bucket bucket = call.bucket();
    StoredObject source = source(call);
    if (source.content().length() > dialect.maxCopyBytes()) {
      throw new Refusal(400, "EntityTooLarge", "The source is too large to copy in one request");
    }
    boolean replacing =
        call.header(dialect.prefix + "metadata-directive").equals(dialect.replaceDirective());
    Attributes given =
        Tagging.ofCopy(
            call, dialect.prefix, dialect.replaceTagsDirective(), attributes(call), source);
    StoredObject copy =
        copyOf(
            call, source.content(), replacing ? given : given.withMetadataOf(source.attributes()));
    store(call, bucket, copy);
    return copied(call, "CopyObjectResult", copy);
  }

  private Reply copied(Call call, String root, StoredObject copy) {
    return dialect.copied(
        call,
        new Xml(root).add("ETag", copy.etag()).add("LastModified", copy.modified()),
        crc(call, copy.content()));
  }

  private StoredObject source(Call call) {
    String header = call.header(dialect.prefix + "copy-source");
    String[] names = dialect.copySource(header).split("/", 2);
    if (names.length < 2 || !header.matches("[!-~&&[^?]]+")) {
      throw Refusal.invalidArgument("The copy source must name a bucket and an encoded key");
    }
    call.server().accounts.require(call.request(), Action.GET_OBJECT);
    String key = UriCoding.decode(names[1]);
    StoredObject object = call.object(names[0], key);
    requireCustomerKey(call, "copy-source-", object.attributes());
    String ifMatch = call.header(dialect.prefix + "copy-source-if-match");
    if (!ifMatch.isEmpty() && !object.matches(ifMatch)) {
      throw Refusal.preconditionFailed();
    }
    requireRestored(names[0], key, object);
    return object;
  }

  Reply create(Call call) {
    var upload =
        new Upload(
            Hashes.hex(Hashes.random(16)),
            call.request().key(),
            attributes(call),
            null,
            "",
            Instant.now(),
            new ConcurrentSkipListMap<>());
    call.bucket().uploads.put(upload.id(), upload);
    return Reply.ok(naming(call, "InitiateMultipartUploadResult").add("UploadId", upload.id()));
  }

  private Xml naming(Call call, String root) {
    return new Xml(root)
        .add("Bucket", call.request().bucket())
        .add("Key", dialect.keyInUploadReply(call.request()));
  }

  Reply uploadPart(Call call) throws IOException {
    StoredObject part = receive(call, uploadToExtend(call).attributes());
    storePart(call, part);
    return withCrc(call, Reply.empty(200).with("etag", part.etag()), part.content());
  }

  Reply copyPart(Call call) {
    Attributes attributes = uploadToExtend(call).attributes();
    Content content =
        new CopySource("", "", source(call))
            .content(call.header(dialect.prefix + "copy-source-range"));
    StoredObject part = copyOf(call, content, attributes);
    storePart(call, part);
    return copied(call, "CopyPartResult", part);
  }

  private Upload uploadToExtend(Call call) {
    Upload upload = call.bucket().upload(call.request());
    requireCustomerKey(call, "", upload.attributes());
    return upload;
  }

  private static void storePart(Call call, StoredObject part) {
    int number = call.request().number("partNumber", 0);
    if (number < 1 || number > 10_000) {
      throw Refusal.invalidArgument("A part's number is from 1 to 10000");
    }
    call.bucket().upload(call.request()).parts().put(number, part);
  }

  Reply complete(Call call) throws IOException {
    Bucket bucket = call.bucket();
    List<XmlInput> listed = ReceivedBody.ofXml(call, "CompleteMultipartUpload", null).all("Part");
    Upload upload = bucket.upload(call.request());
    List<Content> parts = parts(upload, listed);
    if (dialect.completionsToDamage.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      Collections.reverse(parts);
    }
    Content content = Content.join(parts);
    long crc = 0;
    for (Content part : parts) {
      crc = Crc.CRC64XZ.join(crc, crc(part), part.length());
    }
    crcs.put(content, crc);
    String etag = dialect.etag('"' + Hashes.hex(Hashes.random(16)) + "-" + parts.size() + '"');
    synchronized (bucket) {
      String stillOpen = bucket.upload(call.request()).id();
      store(call, bucket, new StoredObject(content, etag, null, upload.attributes()));
      bucket.uploads.remove(stillOpen);
    }
    return withCrc(
        call, Reply.ok(naming(call, "CompleteMultipartUploadResult").add("ETag", etag)), content);
  }

  private List<Content> parts(Upload upload, List<XmlInput> listed) {
    if (listed.isEmpty()) {
      throw Refusal.malformedXml();
    }
    List<Content> parts = new ArrayList<>();
    for (XmlInput entry : listed) {
      int number = parts.size() + 1;
      StoredObject part = upload.parts().get(number);
      if (part == null
          || !entry.text("PartNumber").equals("" + number)
          || !part.matches(entry.text("ETag"))) {
        throw new Refusal(400, "InvalidPart", "Part " + number + " is missing or is another");
      }
      if (number < listed.size() && part.content().length() < dialect.minPartBytes()) {
        throw new Refusal(400, "EntityTooSmall", "Part " + number + " is too small");
      }
      parts.add(part.content());
    }
    return parts;
  }

  private Attributes attributes(Call call) {
    Map<String, String> user = new HashMap<>();
    Map<String, String> metadata =
        new HashMap<>(Map.of("content-type", "application/octet-stream"));
    Map<String, String> encryption = new HashMap<>();
    call.request()
        .headers()
        .forEach(
            (name, value) -> {
              String asAmazon = name.replaceFirst("^" + dialect.prefix, "x-amz-");
              if (asAmazon.startsWith("x-amz-meta-")) {
                user.put(asAmazon.substring("x-amz-meta-".length()), value);
                metadata.put(asAmazon, value);
              } else if (CONTENT_HEADERS.contains(name)) {
                metadata.put(name, value);
              } else if (asAmazon.startsWith(Encryption.KIND) && !name.endsWith("customer-key")) {
                encryption.put(asAmazon, value);
              }
            });
    dialect.checkMetadata(user);
    String kind = encryption.get(Encryption.KIND);
    if (kind != null && !dialect.encryptions().contains(kind)) {
      throw new Refusal(400, "InvalidEncryptionAlgorithmError", "The algorithm is not supported");
    }
    String storageClass =
        call.request()
            .headers()
            .getOrDefault(dialect.prefix + "storage-class", dialect.classes().get(0));
    if (!dialect.classes().contains(storageClass)) {
      throw Refusal.invalidArgument("No such storage class");
    }
    // Only what the shared state takes for plain encryption leaves the MD5 in the ETag.
    return new Attributes(
        metadata,
        storageClass,
        "",
        encryption.isEmpty() ? Encryption.from(Map.of()) : new Encryption(encryption),
        Tagging.parse(call.header(dialect.prefix + "tagging")));
  }

  private void requireCustomerKey(Call call, String role, Attributes attributes) {
    String needed =
        attributes.encryption().headers().getOrDefault(Encryption.CUSTOMER + "key-md5", "");
    String key = call.header(dialect.prefix + role + "server-side-encryption-customer-key");
    if (!needed.equals(key.isEmpty() ? "" : Hashes.base64(Hashes.md5(Hashes.fromBase64(key))))) {
      throw Refusal.invalidRequest("The customer key is not the object's");
    }
  }

  private void requireRestored(String bucket, String key, StoredObject object) {
    if (object.attributes().storageClass().toLowerCase(Locale.ROOT).contains("archive")
        && !dialect.restored.contains(bucket + "/" + key)) {
      throw new Refusal(
          403, "InvalidObjectState", "The operation is not valid for the object's state");
    }
  }

  private Reply withCrc(Call call, Reply reply, Content content) {
    String crc = crc(call, content);
    return crc == null ? reply : reply.with(dialect.prefix + "hash-crc64ecma", crc);
  }

  @Nullable String crc(Call call, Content content) {
    return dialect.withoutCrc.contains(call.request().operation())
        ? null
        : Long.toUnsignedString(crc(content));
  }

  private long crc(Content content) {
    Long known = crcs.get(content);
    long crc = known != null ? known : content.crc(Crc.CRC64XZ);
    crcs.put(content, crc);
    return crc;
  }
}
