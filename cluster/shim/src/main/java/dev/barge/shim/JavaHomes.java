package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a Java on which Barge runs. */
final class JavaHomes {
  private static final List<String> USUAL_PLACES =
      Arrays.asList("/usr/lib/jvm", "/usr/java", "/usr/jdk64", "/opt/java", "/opt");

  private JavaHomes() {}

  /** Whether this program runs here, and is Java 17 or later. */
  static boolean isRecent(File java) {
    try {
      return Processes.run(
          new ProcessBuilder(
              java.getPath(), "--enable-native-access=ALL-UNNAMED", "-Xmx16m", "-version"),
          line -> {});
    } catch (IOException e) {
      return false;
    }
  }

  static boolean isRecentHome(File home) {
    return isRecent(new File(home, "bin/java"));
  }

  /** The first that will do of JAVA_HOME, this one, those on the PATH and the usual places. */
  static @Nullable File findHome(Map<String, String> environment) throws IOException {
    List<File> homes = new ArrayList<>();
    String named = environment.get("JAVA_HOME");
    if (named != null && !named.isEmpty()) {
      homes.add(new File(named));
    }
    homes.add(new File(System.getProperty("java.home")));
    for (String directory : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      File java = new File(directory, "java");
      if (java.isAbsolute() && java.isFile()) {
        homes.add(new File(java.getCanonicalFile().getParent(), "..").getCanonicalFile());
      }
    }
    File found = firstRecent(homes);
    for (int i = 0; found == null && i < USUAL_PLACES.size(); i++) {
      found = firstRecent(trustedIn(new File(USUAL_PLACES.get(i))));
    }
    return found;
  }

  private static @Nullable File firstRecent(List<File> homes) {
    return homes.stream().distinct().filter(JavaHomes::isRecentHome).findFirst().orElse(null);
  }

  /** The user has not chosen these, so only root's and the user's own are run. */
  static List<File> trustedIn(File place) throws IOException {
    List<File> trusted = new ArrayList<>();
    File[] installed = place.listFiles(home -> new File(home, "bin/java").isFile());
    if (installed == null) {
      return trusted;
    }
    Arrays.sort(installed);
    Owner user = Owner.ofThisProcess();
    for (File home : installed) {
      Path java = home.toPath().resolve("bin/java");
      if (user.trusts(place.toPath())
          && user.trusts(home.toPath())
          && user.trusts(home.toPath().resolve("bin"))
          && user.trusts(java)) {
        trusted.add(home);
      }
    }
    return trusted;
  }
}
