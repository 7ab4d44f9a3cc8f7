package dev.barge.core.select;

import dev.barge.core.names.Glob;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;

/** Reads a file of patterns, one a line. */
public final class PatternFile {
  private PatternFile() {}

  static List<String> read(ListFile file) throws StoreException {
    List<String> globs = new ArrayList<>();
    file.readLines(
        line -> {
          String glob = trimmed(line);
          // Taken as globs, the rules of .gitignore, rsync and rclone would quietly match nothing.
          if (glob.startsWith("!") || glob.startsWith("+ ") || glob.startsWith("- ")) {
            throw StoreException.invalid(
                glob,
                "starts with a sign, but a line is only a glob. Keep includes and excludes in"
                    + " separate files, or put a backslash first if the sign is part of the name.");
          }
          if (!glob.startsWith("#")) {
            Glob.filter(glob);
            globs.add(glob);
          }
        });
    return globs;
  }

  /** Regular expressions for whole URIs. No URI starts with a number sign or a quote. */
  public static List<String> readUriPatterns(ListFile file) throws StoreException {
    List<String> patterns = new ArrayList<>();
    file.readLines(
        line -> {
          String regex = trimmed(line);
          if (regex.matches("(?s)[\"'\u2018\u201c].*")) {
            throw StoreException.invalid(
                regex, "starts with a quote, and so would match nothing. Leave the quotes out.");
          }
          if (!regex.startsWith("#")) {
            UriRules.requireValid(regex);
            patterns.add(regex);
          }
        });
    return patterns;
  }

  /** A stray space would disable an exclude unseen, so only an escaped one counts. */
  private static String trimmed(String line) {
    String text = line.stripLeading();
    String glob = text.stripTrailing();
    return glob.endsWith("\\") && glob.length() < text.length()
        ? text.substring(0, glob.length() + 1)
        : glob;
  }
}
