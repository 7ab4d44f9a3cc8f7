package dev.barge.cli.console;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the paths, URIs and settings that a user has typed. */
public final class Arguments {
  /** As local paths, these would quietly send the data to the wrong place. */
  private static final Pattern MISTYPED =
      Pattern.compile(
          "\\s+\\w+://|(?:s3[an]?|(?:s?web)?hdfs|gs|oss|cosn?|oci|abfss?|wasbs?)(?:;?//|:(?!/))|~/");

  /**
   * As rclone and scp write a remote place. One letter is a drive, and digits on both sides are a
   * time.
   */
  private static final Pattern REMOTE = Pattern.compile("[A-Za-z][\\w.@-]+(?!(?<=\\d):\\d):[^/]*");

  private Arguments() {}

  public static Map<String, String> pairs(String option, List<String> values)
      throws StoreException {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : values) {
      int equals = pair.indexOf('=');
      if (equals <= 0) {
        throw StoreException.invalid(
            option, "takes KEY=VALUE, with no space around the equals sign.");
      }
      pairs.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    return pairs;
  }

  public static Path localPath(String option, String text) throws StoreException {
    if (text.isEmpty() || !isPlain(checked(text))) {
      throw StoreException.invalid(option, "takes a local path.");
    }
    return Path.of(text).toAbsolutePath();
  }

  /** The text of a location, unless it looks like a slip. */
  public static String checked(String text) throws StoreException {
    if (MISTYPED.matcher(text).lookingAt() || namesRemote(text)) {
      throw StoreException.invalid(
          '"' + text + '"',
          "looks like a mistyped URI or home directory. A URI starts as in s3://BUCKET/. If it is a local name, start it with ./");
    }
    return text;
  }

  private static boolean namesRemote(String text) {
    Matcher start = REMOTE.matcher(text);
    return start.lookingAt() && isPlain(text) && !new File(start.group()).exists();
  }

  private static boolean isPlain(String text) {
    return Location.parse(text, new Secrets()).scheme().equals(Location.NO_SCHEME);
  }
}
