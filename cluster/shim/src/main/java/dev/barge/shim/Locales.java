package dev.barge.shim;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Java reads file names in the locale's character set, and in ASCII if it is not installed. */
final class Locales {
  private static final String USUAL = "C.UTF-8";

  private Locales() {}

  /** One of this machine's that has UTF-8. */
  static String utf8() {
    List<String> installed = new ArrayList<>();
    try {
      Processes.run(new ProcessBuilder("locale", "-a"), installed::add);
    } catch (IOException e) {
      // As with musl, which takes any name.
    }
    return utf8Among(installed);
  }

  static String utf8Among(List<String> installed) {
    for (String language : new String[] {"C", "en_US", "\\w+"}) {
      for (String name : installed) {
        if (name.matches(language + "\\.(?i)utf-?8")) {
          return name;
        }
      }
    }
    return USUAL;
  }
}
