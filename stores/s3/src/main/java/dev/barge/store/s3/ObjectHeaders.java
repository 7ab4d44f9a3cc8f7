package dev.barge.store.s3;

import dev.barge.http.HttpDates;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.ObjectMetadata;
import dev.barge.http.objects.Tags;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.s3.config.ObjectOptions;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates between an object's headers and its checksums and attributes.
 *
 * @param prefix of the service's own headers, such as {@code x-amz-}
 */
record ObjectHeaders(String prefix) {
  static final String CRC32C = "x-amz-checksum-crc32c";

  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,20}");
  private static final int MD5_DIGITS = 32;
  private static final Map<Algorithm, String> CHECKSUM_NAMES = new EnumMap<>(Algorithm.class);
  private static final Pattern CHECKSUM =
      Pattern.compile("(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)");

  static {
    for (Algorithm algorithm : Algorithm.values()) {
      CHECKSUM_NAMES.put(algorithm, "x-amz-checksum-" + algorithm.name().toLowerCase(Locale.ROOT));
    }
  }

  Details details(Map<String, String> headers) {
    Map<String, String> stored =
        MarkerContentType.expand(MetadataNameList.restore(headers), prefix + "meta-");
    // OSS and COS add this to keep browsers from showing an object. It is not the object's own.
    if (headers.containsKey(prefix + "force-download")
        && "attachment".equals(headers.get("content-disposition"))) {
      stored = new HashMap<>(stored);
      stored.remove("content-disposition");
    }
    return new Details(
        checksums(headers),
        ObjectMetadata.read(stored, prefix + "meta-"),
        Tags.any(headers.get(prefix + "tagging-count")));
  }

  /** Only those of the whole content: one made from part checksums ends in "-N" and is left out. */
  List<Checksum> checksums(Map<String, String> headers) {
    List<Checksum> checksums = new ArrayList<>();
    if (!"COMPOSITE".equals(headers.get("x-amz-checksum-type"))) {
      CHECKSUM_NAMES.forEach(
          (algorithm, name) -> {
            String value = headers.get(name);
            if (value != null && CHECKSUM.matcher(value).matches()) {
              checksums.add(Checksum.ofBase64(algorithm, value));
            }
          });
    }
    Stream.of(crc64(headers), md5InEtag(headers)).filter(Objects::nonNull).forEach(checksums::add);
    return checksums;
  }

  /** What OSS and COS report. It is of the whole object even in the reply for a range. */
  @Nullable Checksum crc64(Map<String, String> headers) {
    return parseCrc64(headers.get(prefix + "hash-crc64ecma"));
  }

  /** The number is meant to be unsigned, but Tencent's SDK allows for a signed one. */
  static @Nullable Checksum parseCrc64(@Nullable String decimal) {
    return decimal == null || !DECIMAL.matcher(decimal).matches()
        ? null
        : new Checksum(
            Algorithm.CRC64XZ, HexFormat.of().toHexDigits(new BigInteger(decimal).longValue()));
  }

  /** The ETag, unless it is plainly not the MD5. */
  @Nullable Checksum md5InEtag(Map<String, String> headers) {
    String etag = Etags.in(headers);
    boolean encrypted =
        headers
                .getOrDefault(prefix + ObjectOptions.ENCRYPTION, "")
                .toLowerCase(Locale.ROOT)
                .contains("kms")
            || headers.containsKey(prefix + ObjectOptions.ENCRYPTION + "-customer-algorithm");
    boolean appended = "appendable".equalsIgnoreCase(headers.get(prefix + "object-type"));
    return encrypted || appended || !isMd5(etag)
        ? null
        : new Checksum(Algorithm.MD5, etag.toLowerCase(Locale.ROOT));
  }

  static boolean isMd5(String etag) {
    return etag.length() == MD5_DIGITS && etag.chars().allMatch(HexFormat::isHexDigit);
  }

  /** Only Amazon is sure to keep a redirect, and an Expires that is no date. */
  Map<String, String> of(Attributes attributes, boolean toAmazon) {
    boolean s3 = prefix.equals("x-amz-");
    Attributes kept =
        ObjectMetadata.movedToMetadata(
            attributes,
            (name, value) ->
                !toAmazon
                    && (name.equals(ObjectMetadata.REDIRECT)
                        || (name.equals("expires") && HttpDates.millis(value) == 0)));
    Map<String, String> headers =
        ObjectMetadata.headers(kept, prefix + "meta-", /* onlyAscii= */ s3);
    headers.putAll(attributes.contentHeaders());
    if (!s3) {
      headers.remove(ObjectMetadata.REDIRECT);
    }
    // Azure and Google keep the case of metadata's names.
    Map<String, String> lowerCase = new HashMap<>();
    headers.forEach((name, value) -> lowerCase.put(name.toLowerCase(Locale.ROOT), value));
    return lowerCase;
  }

  Map<String, String> tagging(Attributes attributes) {
    return Tags.header(prefix + "tagging", attributes.tags());
  }
}
