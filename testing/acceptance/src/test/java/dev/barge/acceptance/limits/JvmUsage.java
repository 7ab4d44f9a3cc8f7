package dev.barge.acceptance.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM on Linux holds at one moment. The heap is what survives a full collection. */
record JvmUsage(long heapKib, long residentKib, long threads, long sockets, long descriptors) {
  /** Empty if the process ends meanwhile. */
  static Optional<JvmUsage> of(Process jvm) throws IOException, InterruptedException {
    if (!jvm.isAlive()) {
      return Optional.empty();
    }
    Path proc = Path.of("/proc", Long.toString(jvm.pid()));
    try {
      String histogram = histogram(jvm);
      String status = Files.readString(proc.resolve("status"));
      List<String> open = openFiles(proc);
      return Optional.of(
          new JvmUsage(
              number(histogram, "Total +\\d+ +") / 1024,
              number(status, "VmRSS:\\s+"),
              number(status, "Threads:\\s+"),
              open.stream().filter(target -> target.startsWith("socket:")).count(),
              open.size()));
    } catch (IOException e) {
      if (jvm.waitFor(10, TimeUnit.SECONDS)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private static String histogram(Process jvm) throws IOException {
    Process jcmd =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                "-J-XX:TieredStopAtLevel=1",
                Long.toString(jvm.pid()),
                "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    return new String(jcmd.getInputStream().readAllBytes(), UTF_8);
  }

  private static List<String> openFiles(Path proc) throws IOException {
    try (Stream<Path> links = Files.list(proc.resolve("fd"))) {
      List<String> targets = new ArrayList<>();
      for (Path link : links.toList()) {
        try {
          targets.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException e) {
          // Closed since it was listed.
        }
      }
      return targets;
    }
  }

  private static long number(String text, String label) throws IOException {
    Matcher line = Pattern.compile("(?m)^" + label + "(\\d+)").matcher(text);
    if (!line.find()) {
      throw new IOException("No " + label + " in " + text);
    }
    return Long.parseLong(line.group(1));
  }
}
