package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Runs the real command in place of {@code hadoop jar} or {@code spark-submit}. */
final class ToolLauncher {
  private static final int REFUSED = 2;

  private ToolLauncher() {}

  /** Returns the exit code. */
  static int run(String[] arguments) throws InterruptedException {
    if ("cluster".equals(System.getProperty("spark.submit.deployMode"))) {
      // Thrown, since that is what Spark reports to whoever submitted it.
      throw new IllegalStateException(
          "barge: use --deploy-mode client. The ledger, from which a job resumes, and the reports"
              + " stay on the machine that runs the command, and a container's disk is not kept.");
    }
    try {
      return ChildProcess.await(command(arguments).inheritIO().start());
    } catch (IOException e) {
      System.err.println("barge: " + e.getMessage());
      return REFUSED;
    }
  }

  private static ProcessBuilder command(String[] arguments) throws IOException {
    for (String argument : arguments) {
      if (argument.indexOf('\uFFFD') >= 0) {
        throw new IOException(
            "an argument is not text in this locale. Set LC_ALL to a UTF-8 one, such as C.UTF-8.");
      }
    }
    ProcessBuilder builder = new ProcessBuilder();
    Map<String, String> environment = builder.environment();
    List<String> command = new ArrayList<>();
    command.add(launcher(environment).getPath());
    environment.put("BARGE_JAVA_HOME", javaHome(environment).getPath());
    command.addAll(
        new CallerSettings(environment, System.getProperties()).export(withCommand(arguments)));
    if (environment.containsKey(CallerSettings.SPARK_PROPERTIES)) {
      // From --proxy-user.
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      if (user.getRealUser() != null) {
        environment.put("HADOOP_PROXY_USER", user.getUserName());
      }
    }
    return builder.command(command);
  }

  /** A copy of the jar that is named like a tool that Barge replaces stands for that tool. */
  private static List<String> withCommand(String[] arguments) throws IOException {
    List<String> words = new ArrayList<>(Arrays.asList(arguments));
    File jar = findOwnJar();
    String name =
        jar == null
            ? ""
            : jar.getName()
                .replaceFirst("^s3distcp", "s3-dist-cp")
                .replaceFirst("^hadoop-distcp", "distcp");
    for (String command : Arrays.asList("distcp", "s3-dist-cp", "jindo-distcp")) {
      if (name.startsWith(command)) {
        words.add(0, command);
      }
    }
    return words;
  }

  private static File javaHome(Map<String, String> environment) throws IOException {
    String named = environment.getOrDefault("BARGE_JAVA_HOME", "");
    if (!named.isEmpty()) {
      if (!JavaHomes.isRecentHome(new File(named))) {
        throw new IOException(
            "needs Java 17 or later, and BARGE_JAVA_HOME (" + named + ") is not that.");
      }
      return new File(named);
    }
    File bundled = new File(home(environment), "runtime");
    if (bundled.isDirectory()) {
      return bundled;
    }
    File found = JavaHomes.findHome(environment);
    if (found == null) {
      throw new IOException(
          "needs Java 17 or later on this machine, though not on the nodes. Set BARGE_JAVA_HOME to it.");
    }
    return found;
  }

  private static String home(Map<String, String> environment) throws IOException {
    String named = environment.getOrDefault("BARGE_HOME", "");
    if (!named.isEmpty()) {
      return named;
    }
    File jar = findOwnJar();
    if (jar == null) {
      throw new IOException(
          "cannot tell where Barge is installed. Set BARGE_HOME to its directory.");
    }
    return jar.getParent();
  }

  private static File launcher(Map<String, String> environment) throws IOException {
    File launcher = new File(home(environment), "bin/barge");
    if (!launcher.isFile()) {
      throw new IOException(
          launcher
              + " is missing. Leave barge-cluster.jar in Barge's directory, or set BARGE_HOME to that.");
    }
    return launcher;
  }

  /** Hadoop loads these classes from an unpacked copy, which comes before the jar. */
  private static @Nullable File findOwnJar() throws IOException {
    String self = ToolLauncher.class.getName().replace('.', '/') + ".class";
    for (URL url : Collections.list(ToolLauncher.class.getClassLoader().getResources(self))) {
      if (url.getProtocol().equals("jar")) {
        try {
          return new File(((JarURLConnection) url.openConnection()).getJarFileURL().toURI())
              .getCanonicalFile();
        } catch (URISyntaxException | IllegalArgumentException e) {
          break;
        }
      }
    }
    return null;
  }
}
