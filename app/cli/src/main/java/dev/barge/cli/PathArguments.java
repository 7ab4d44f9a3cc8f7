package dev.barge.cli;

import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.File;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the paths and URIs that a user has typed. */
final class PathArguments {
  /** As local paths, these would quietly send the data to the wrong place. */
  private static final Pattern MISTYPED =
      Pattern.compile(
          "\\s+\\w+://|(?:s3[an]?|(?:s?web)?hdfs|gs|oss|cosn?|oci|abfss?|wasbs?)(?:;?//|:(?!/))|~/");

  /**
   * As rclone and scp write a remote place. One letter is a drive, and digits on both sides are a
   * time.
   */
  private static final Pattern REMOTE = Pattern.compile("[A-Za-z][\\w.@-]+(?!(?<=\\d):\\d):[^/]*");

  private PathArguments() {}

  static Path local(String option, String text) throws StoreException {
    if (text.isEmpty() || !isPlain(checked(text))) {
      throw StoreException.invalid(option, "takes a local path.");
    }
    return Path.of(text).toAbsolutePath();
  }

  /** The text of a location, unless it looks like a slip. */
  static String checked(String text) throws StoreException {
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
