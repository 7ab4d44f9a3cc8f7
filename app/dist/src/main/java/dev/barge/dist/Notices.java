package dev.barge.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The licences and notices of the shipped jars. Each text is given once, with whose it is. */
final class Notices {
  private static final String CREDITS = "credits.txt";
  private static final String APACHE = "Apache-2.0";
  private static final String RULE = "=".repeat(79);
  private static final Pattern LICENSE = fileNamed("licen[cs]e|copying");
  private static final Pattern NOTICE = fileNamed("notice");

  private final String apacheLicense;
  private final List<Credit> unused;
  private final List<String> libraries = new ArrayList<>();
  private final Map<String, Set<String>> librariesByText = new LinkedHashMap<>();

  /** What a jar should say and does not. */
  record Credit(String artifact, String license, String attribution) {}

  Notices(String apacheLicense, List<Credit> credits) {
    this.apacheLicense = apacheLicense;
    this.unused = new ArrayList<>(credits);
  }

  static List<Credit> credits() throws IOException {
    return resource(CREDITS)
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.split(" *\\| *", -1))
        .map(fields -> new Credit(fields[0], fields[1], fields[2]))
        .toList();
  }

  /** Fails if the jar's licence is unknown. */
  void add(String artifact, String version, Path jar) throws IOException {
    String library = artifact + " " + version;
    libraries.add(library);
    boolean licensed = false;
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        boolean isLicense = LICENSE.matcher(entry.getName()).matches();
        if (isLicense || NOTICE.matcher(entry.getName()).matches()) {
          try (InputStream in = zip.getInputStream(entry)) {
            addText(library, new String(in.readAllBytes(), UTF_8));
          }
          licensed |= isLicense;
        }
      }
    }
    for (Credit credit : List.copyOf(unused)) {
      if (credit.artifact().equals(artifact)) {
        addCredit(library, credit);
        unused.remove(credit);
        licensed = true;
      }
    }
    if (!licensed) {
      throw new IllegalStateException(
          library + " holds no licence. Look it up, and add it to " + CREDITS + " in dist.");
    }
  }

  private void addCredit(String library, Credit credit) throws IOException {
    if (credit.license().equals(APACHE)) {
      addText(library, apacheLicense);
      addText(library, credit.attribution());
    } else {
      addText(library, credit.attribution() + "\n\n" + resource(credit.license() + ".txt"));
    }
  }

  private void addText(String library, String text) {
    if (!text.isBlank()) {
      librariesByText
          .computeIfAbsent(text.replace("\r\n", "\n").strip(), first -> new LinkedHashSet<>())
          .add(library);
    }
  }

  String text() {
    if (!unused.isEmpty()) {
      throw new IllegalStateException(
          unused.get(0).artifact() + " is not shipped. Remove it from " + CREDITS + " in dist.");
    }
    List<String> lines = new ArrayList<>();
    lines.add("Barge comes with these libraries, whose licences and notices follow.");
    lines.add("Where it comes with a Java runtime, that has its own in runtime/legal.\n");
    libraries.stream().sorted().forEach(library -> lines.add("  " + library));
    librariesByText.forEach(
        (text, owners) ->
            lines.addAll(List.of("", RULE, String.join("\n", owners), RULE, "", text)));
    return String.join("\n", lines) + "\n";
  }

  private static Pattern fileNamed(String word) {
    return Pattern.compile("(?i)(?!.*\\.class$)(.*/)?[^/]*(" + word + ")[^/]*");
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Notices.class.getResourceAsStream(name)) {
      if (in == null) {
        throw new IOException(name + " is missing from the resources of dist.");
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
