package dev.barge.store;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.StringTokenizer;

/** What Linux says of this process's limits. One that is not told counts as none. */
final class ProcessLimits {
  private static final int NONE = 1 << 20;

  /** With this many threads left, it does not pay to find out whose the others are. */
  private static final int AMPLE_THREADS = 3000;

  private ProcessLimits() {}

  static int filesLeft() {
    return numberAfter("Max open files", read("/proc/self/limits")) - list("/proc/self/fd").length;
  }

  static int threadsLeft() {
    return Math.min(leftToUser(), leftToControlGroups());
  }

  private static int leftToUser() {
    int user = numberAfter("\nUid:", read("/proc/self/status"));
    if (user == 0) {
      return NONE;
    }
    int limit = numberAfter("Max processes", read("/proc/self/limits"));
    int besideAll = limit - numberAfter("/", read("/proc/loadavg"));
    return besideAll >= AMPLE_THREADS ? besideAll : limit - threadsOfUser();
  }

  private static int threadsOfUser() {
    int threads = 0;
    Object user = tasksOf("self").get("uid");
    for (String process : list("/proc")) {
      Map<String, Object> tasks =
          Character.isDigit(process.charAt(0)) ? tasksOf(process) : Map.of();
      // A directory has two links, and one for each directory in it.
      if (Objects.equals(tasks.get("uid"), user) && tasks.get("nlink") instanceof Integer links) {
        threads += links - 2;
      }
    }
    return threads;
  }

  private static Map<String, Object> tasksOf(String process) {
    try {
      return Files.readAttributes(Path.of("/proc", process, "task"), "unix:uid,nlink");
    } catch (IOException | UnsupportedOperationException gone) {
      return Map.of();
    }
  }

  /** A group's limit binds all below it. In a container, the mount starts part of the way down. */
  private static int leftToControlGroups() {
    int left = NONE;
    for (String line : read("/proc/self/cgroup").split("\n", -1)) {
      String[] fields = line.split(":", 3);
      if (fields.length == 3 && (fields[1].isEmpty() || fields[1].equals("pids"))) {
        for (File group = new File(fields[2]); group != null; group = group.getParentFile()) {
          String directory = "/sys/fs/cgroup/" + fields[1] + group;
          int limit = numberAfter("", read(directory + "/pids.max"));
          if (limit < NONE) {
            left = Math.min(left, limit - numberAfter("", read(directory + "/pids.current")));
          }
        }
      }
    }
    return left;
  }

  private static int numberAfter(String label, String text) {
    int at = text.indexOf(label);
    StringTokenizer words = new StringTokenizer(at < 0 ? "" : text.substring(at + label.length()));
    String word = words.hasMoreTokens() ? words.nextToken() : "none";
    return Character.isDigit(word.charAt(0))
        ? (int) Math.min(NONE, Double.parseDouble(word))
        : NONE;
  }

  private static String read(String file) {
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException untold) {
      return "";
    }
  }

  private static String[] list(String directory) {
    return Objects.requireNonNullElse(new File(directory).list(), new String[0]);
  }
}
