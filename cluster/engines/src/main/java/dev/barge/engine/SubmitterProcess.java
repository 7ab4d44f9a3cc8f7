package dev.barge.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.core.cluster.Engine;
import dev.barge.shim.ApplicationSpec;
import dev.barge.shim.OutputTail;
import dev.barge.shim.Processes;
import dev.barge.shim.Submitter;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The client's end of a {@link Submitter}. */
final class SubmitterProcess implements Engine.Application {
  private static final long KILL_SECONDS = 5;

  /** These count even if the job was given an environment other than this process's. */
  private static final List<String> PASSED_ON =
      List.of(
          "PATH",
          "JAVA_HOME",
          "HADOOP_HOME",
          "HADOOP_USER_NAME",
          "HADOOP_PROXY_USER",
          "HADOOP_TOKEN_FILE_LOCATION",
          "YARN_CONF_DIR",
          "SPARK_HOME",
          "SPARK_CONF_DIR",
          "KRB5CCNAME");

  /** Spark copies such variables into the settings that it stages. */
  private static final Pattern WITHHELD =
      Pattern.compile(
          "BARGE_.*|(?!HADOOP_|_?SPARK_|KRB5).*(SECRET|KEY|TOKEN|PASSWORD|CONNECTION_STRING).*");

  private final Process process;
  private final Engine.Events events;
  private final Consumer<String> notices;
  private final OutputTail output = new OutputTail();
  private @Nullable ObjectOutputStream input;
  private boolean ended;

  private SubmitterProcess(Process process, Engine.Events events, Consumer<String> notices) {
    this.notices = notices;
    this.process = process;
    this.events = events;
  }

  /** The start of a command, with the environment that any submitter needs. */
  static ProcessBuilder builder(Settings settings) {
    ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> WITHHELD.matcher(name).matches());
    for (String name : PASSED_ON) {
      String value = settings.environment(name);
      if (value != null) {
        environment.put(name, value);
      }
    }
    // Older Hadoop takes all of it for a path.
    environment.computeIfPresent("KRB5CCNAME", (name, cache) -> cache.replaceFirst("^FILE:", ""));
    String site = settings.siteDirectory();
    if (site != null) {
      environment.put("HADOOP_CONF_DIR", site);
    }
    return builder;
  }

  static boolean withholdsKeys() {
    return System.getenv().keySet().stream()
        .anyMatch(name -> !name.startsWith("BARGE_") && WITHHELD.matcher(name).matches());
  }

  /** Options for a submitter's JVM. */
  static List<String> javaOptions(Settings settings) {
    String quick = "-XX:TieredStopAtLevel=1";
    // Java does not know the variable.
    String kerberos =
        System.getProperty("java.security.krb5.conf", settings.environment("KRB5_CONFIG"));
    return kerberos == null
        ? List.of(quick)
        : List.of(quick, "-Djava.security.krb5.conf=" + kerberos);
  }

  static SubmitterProcess start(
      ProcessBuilder builder, ApplicationSpec spec, Engine.Events events, Consumer<String> notices)
      throws StoreException {
    SubmitterProcess submitter;
    try {
      submitter = new SubmitterProcess(builder.start(), events, notices);
    } catch (IOException e) {
      throw StoreException.failed(
          builder.command().get(0), "cannot be started: " + StoreException.summary(e) + ".", e);
    }
    Thread listener = new Thread(() -> submitter.listen(builder.command().get(0)), "submitter");
    listener.setDaemon(true);
    listener.start();
    submitter.send(spec);
    return submitter;
  }

  void afterExit(Runnable step) {
    var unused = process.onExit().thenRun(step);
  }

  private synchronized void send(ApplicationSpec spec) {
    try {
      input = new ObjectOutputStream(process.getOutputStream());
      input.writeObject(spec);
      input.flush();
    } catch (IOException e) {
      // It has ended already, and the listener tells why.
    }
  }

  private void listen(String program) {
    Processes.forEachLine(process.getInputStream(), this::readEvent);
    int exit = process.onExit().join().exitValue();
    if (!ended) {
      events.ended(exit == 0 ? "" : oneLine(program + " ended with code " + exit + "." + output));
    }
  }

  private void readEvent(String line) {
    String[] words = line.split(" ", -1);
    if (words[0].equals(Submitter.SUBMITTED) && words.length == 3) {
      events.submitted(decode(words[1]), words[2].isEmpty() ? null : decode(words[2]));
    } else if (words[0].equals(Submitter.START_FAILED) && words.length == 2) {
      events.launchFailed(oneLine(decode(words[1])));
    } else if (words[0].equals(Submitter.NOTICE) && words.length == 2) {
      notices.accept(decode(words[1]));
    } else if (words[0].equals(Submitter.ENDED) && words.length == 2) {
      ended = true;
      events.ended(oneLine(decode(words[1])));
    } else {
      output.add(line);
    }
  }

  /** A message is one line, and the frameworks repeat themselves. */
  private static String oneLine(String diagnostics) {
    return diagnostics.lines().map(String::strip).distinct().collect(Collectors.joining(" "));
  }

  private static String decode(String word) {
    return new String(Base64.getDecoder().decode(word), UTF_8);
  }

  /** Waits for nothing: the submitter sees to workers that come late, and then ends. */
  @Override
  public void finish() {
    closeInput(true);
  }

  @Override
  public void kill() {
    closeInput(false);
    // If it needs longer, it goes on alone.
    Threads.tryToBlock(() -> process.waitFor(KILL_SECONDS, TimeUnit.SECONDS));
  }

  private synchronized void closeInput(boolean success) {
    try (ObjectOutputStream closing = input) {
      input = null;
      if (closing != null && success) {
        closing.write(Submitter.FINISH);
      }
    } catch (IOException e) {
      // It has ended already.
    }
  }
}
