package dev.barge.store.s3.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.PercentEncoding;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.ByteArrayInputStream;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.profiles.ProfileFile;

/**
 * The sections of {@code ~/.aws/config} or {@code credentials}. In a section, a nested value has a
 * name such as {@code s3.addressing_style}.
 */
final class AwsFile {
  static final AwsFile NONE = new AwsFile(Map.of());

  private static final Pattern HEADER = Pattern.compile("\\[(.+)].*");
  private static final Pattern ASSIGNMENT = Pattern.compile("([^=:]+)[=:](.*)");
  private static final Pattern COMMENT = Pattern.compile("\\s+[#;]");
  private static final Set<String> ONE_WORD =
      Set.of("region", "endpoint_url", "addressing_style", "aws_access_key_id", "role_arn");

  /** By the text between their brackets, in the file's order. */
  private final Map<String, Map<String, String>> sections;

  private AwsFile(Map<String, Map<String, String>> sections) {
    this.sections = sections;
  }

  static AwsFile read(String file) throws StoreException {
    byte[] text = inSdksSpelling(file).getBytes(UTF_8);
    ProfileFile parsed;
    try {
      parsed =
          ProfileFile.builder()
              .content(new ByteArrayInputStream(text))
              .type(ProfileFile.Type.CREDENTIALS)
              .build();
    } catch (RuntimeException e) {
      throw StoreException.invalid(
          file, "cannot be read: " + StoreException.summary(e) + ". Correct the file.");
    }
    Map<String, Map<String, String>> sections = new LinkedHashMap<>();
    parsed
        .profiles()
        .forEach((header, section) -> sections.put(unescaped(header), section.properties()));
    return new AwsFile(sections);
  }

  /**
   * The SDK's parser takes fewer spellings than the AWS command, and cuts a value at what looks
   * like a comment. So each line is put in its one form, and what it would not keep is escaped.
   */
  private static String inSdksSpelling(String file) throws StoreException {
    StringBuilder text = new StringBuilder();
    int valueIndent = Integer.MAX_VALUE;
    int number = 0;
    for (String saved : SmallFile.text(file, "an AWS profile").lines().toList()) {
      number++;
      String line = saved.strip();
      int indent = saved.length() - saved.stripLeading().length();
      Matcher header = HEADER.matcher(line);
      Matcher assignment = ASSIGNMENT.matcher(line);
      if (line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        text.append('#');
      } else if (indent > valueIndent) {
        text.append(' ').append(escaped(line));
      } else if (header.matches()) {
        text.append('[')
            .append(PercentEncoding.encode(header.group(1)).replace("~", "%7E"))
            .append(']');
        valueIndent = Integer.MAX_VALUE;
      } else if (assignment.matches()) {
        text.append(assignment.group(1).toLowerCase(Locale.ROOT))
            .append('=')
            .append(escaped(assignment.group(2)));
        valueIndent = indent;
      } else {
        throw StoreException.invalid(
            file, "line " + number + " is neither [SECTION] nor NAME = VALUE. Correct the file.");
      }
      text.append('\n');
    }
    return text.toString();
  }

  private static String escaped(String value) {
    return value.replace("%", "%25").replace("+", "%2B").replace("#", "%23").replace(";", "%3B");
  }

  private static String unescaped(String text) {
    return URLDecoder.decode(text, UTF_8);
  }

  /** The section with just this header, over what {@code [DEFAULT]} sets. */
  @Nullable Map<String, String> section(String header) {
    Map<String, String> own = sections.get(header);
    if (own == null) {
      return null;
    }
    Map<String, String> values = overlay(sections.getOrDefault("DEFAULT", Map.of()), own);
    values.replaceAll((name, value) -> withoutComment(name, unescaped(value)));
    return values;
  }

  /** The AWS command takes such a comment for part of the value, and can then only fail. */
  private static String withoutComment(String name, String value) {
    return ONE_WORD.contains(name.substring(name.lastIndexOf('.') + 1))
        ? COMMENT.split(value, 2)[0]
        : value;
  }

  /** The last section such as {@code [profile NAME]}. */
  @Nullable Map<String, String> section(String kind, String name) {
    String last = null;
    for (String header : sections.keySet()) {
      List<String> words =
          header.equals("default") ? List.of("profile", header) : ShellWords.of(header);
      if (words.size() == 2 && words.get(0).startsWith(kind) && words.get(1).equals(name)) {
        last = header;
      }
    }
    return last == null ? null : section(last);
  }

  /** Values with others on top. A nested section is replaced whole. */
  static Map<String, String> overlay(Map<String, String> below, Map<String, String> above) {
    Map<String, String> values = new HashMap<>(below);
    values.keySet().removeIf(name -> above.containsKey(name.split("\\.", 2)[0]));
    values.putAll(above);
    return values;
  }
}
