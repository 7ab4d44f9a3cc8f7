package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs one {@code barge worker} for a framework's task. */
final class WorkerProcess {
  static final String FILES_COPIED = "FILES_COPIED";
  static final String BYTES_COPIED = "BYTES_COPIED";
  static final String BYTES_CHECKED = "BYTES_CHECKED";

  private static final int UNREACHABLE = 3;
  private static final Pattern COUNTER = Pattern.compile(" ([A-Z_]+)=(\\d{1,18})");

  /** These are for the cluster's Java and Hadoop, and would mislead the worker's. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile("CLASSPATH|LD_LIBRARY_PATH|JAVA_.*|_JAVA_OPTIONS|JDK_.*|HADOOP_.*");

  /** The framework's side. It is called on the task's own thread, about once a second. */
  interface Task {
    void count(String counter, long increase);

    /** Says that the worker lives, and returns whether the framework still wants it. */
    boolean heartbeat();
  }

  private final List<String> command;
  private final File archive;
  private final String host;
  private final OutputTail errors = new OutputTail();
  private final Map<String, Long> totals = new ConcurrentHashMap<>();
  private final Map<String, Long> relayed = new HashMap<>();

  /**
   * Starts nothing yet.
   *
   * @param command as in {@link ApplicationSpec}
   * @param archive the directory into which it was unpacked
   * @param host the framework's name for this node
   */
  WorkerProcess(List<String> command, File archive, String host) {
    this.command = command;
    this.archive = archive;
    this.host = host;
  }

  /** Returns when the job needs this worker no more. */
  void run(String ticket, Task task) throws IOException, InterruptedException {
    Process process = start();
    Thread out =
        Submitter.inBackground(
            "counters", () -> Processes.forEachLine(process.getInputStream(), this::read));
    Thread err =
        Submitter.inBackground(
            "errors", () -> Processes.forEachLine(process.getErrorStream(), this::log));
    try {
      send(ticket, process.getOutputStream());
      while (!process.waitFor(1, TimeUnit.SECONDS)) {
        relay(task);
        if (!task.heartbeat()) {
          return;
        }
      }
      out.join();
      err.join();
      relay(task);
    } finally {
      process.destroy();
    }
    int exit = process.exitValue();
    if (exit == UNREACHABLE) {
      throw new WorkerStartException(
          "The worker on " + host + " cannot reach the client." + errors);
    }
    if (exit != 0) {
      throw totals.isEmpty() && !JavaHomes.isRecent(java())
          ? wrongJava(errors.toString())
          : new IOException("The worker on " + host + " ended with code " + exit + "." + errors);
    }
  }

  private File java() {
    return archive.toPath().toAbsolutePath().resolve(command.get(0)).toFile();
  }

  private Process start() throws IOException {
    List<String> words = new ArrayList<>(command);
    words.set(0, java().getPath());
    words.addAll(
        1,
        Arrays.asList(
            "-Djava.io.tmpdir=" + new File(System.getProperty("java.io.tmpdir")).getAbsolutePath(),
            "-XX:ErrorFile=" + new File("barge-crash-%p.log").getAbsolutePath()));
    ProcessBuilder builder = new ProcessBuilder(words).directory(archive);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> NOT_INHERITED.matcher(name).matches());
    environment.put("BARGE_WORKER_HOST", host);
    environment.put("LC_ALL", Locales.utf8());
    // Each arena reserves 64 MiB, which YARN counts as virtual memory.
    environment.put("MALLOC_ARENA_MAX", "2");
    try {
      return builder.start();
    } catch (IOException e) {
      throw JavaHomes.isRecent(java()) ? e : wrongJava("\n" + e.getMessage());
    }
  }

  private WorkerStartException wrongJava(String details) {
    String node =
        host + " (" + System.getProperty("os.name") + " " + System.getProperty("os.arch") + ")";
    return new WorkerStartException(
        (new File(command.get(0)).isAbsolute()
                ? command.get(0) + " on " + node + " is missing, or is not Java 17 or later."
                : "The Java runtime that Barge sent does not run on " + node + ".")
            + " Name one for that platform with --engine-conf barge.worker.runtime=PATH_HERE,"
            + " or barge.worker.java=PATH_ON_THE_NODES."
            + details);
  }

  /** The stream stays open: the worker stops when it ends, even if this process is killed. */
  private static void send(String ticket, OutputStream input) {
    try {
      input.write((ticket + "\n").getBytes(StandardCharsets.US_ASCII));
      input.flush();
    } catch (IOException e) {
      // It has ended already, and its exit code tells why.
    }
  }

  private void read(String line) {
    if (!line.startsWith("counters ")) {
      // Java reports there why it cannot start.
      log(line);
      return;
    }
    Matcher counter = COUNTER.matcher(line);
    while (counter.find()) {
      totals.put(counter.group(1), Long.parseLong(counter.group(2)));
    }
  }

  private void log(String line) {
    System.err.println(line);
    errors.add(line);
  }

  private void relay(Task task) {
    totals.forEach(
        (counter, total) -> {
          task.count(counter, total - relayed.getOrDefault(counter, 0L));
          relayed.put(counter, total);
        });
  }
}
