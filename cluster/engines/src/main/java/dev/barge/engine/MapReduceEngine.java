package dev.barge.engine;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.cluster.Engine;
import dev.barge.shim.ApplicationSpec;
import dev.barge.shim.Main;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs each worker as a map task on YARN. */
public final class MapReduceEngine implements Engine {
  /** The task's own JVM. */
  private static final int FRAMEWORK_MIB = 192;

  /** The {@code -D} settings that are for the framework, as with any Hadoop tool. */
  private static final String FRAMEWORK_KEYS =
      "(mapreduce|mapred|yarn|hadoop|ipc|dfs)\\..*|fs\\.defaultFS";

  @Override
  public String name() {
    return "mapreduce";
  }

  @Override
  public Launcher prepare(ClusterOptions options, Settings settings, Consumer<String> notices)
      throws StoreException {
    Path hadoop = Programs.find("hadoop", "HADOOP_HOME", settings);
    Map<String, String> defaults = new HashMap<>(settings.overrides());
    defaults.keySet().removeIf(key -> !key.matches(FRAMEWORK_KEYS));
    if (hadoop == null
        && settings.siteDirectory() == null
        && !defaults.containsKey("mapreduce.framework.name")
        && !options.settings().containsKey("mapreduce.framework.name")) {
      throw StoreException.invalid(
          "--engine mapreduce",
          "finds no cluster. Put hadoop on the PATH, or set HADOOP_HOME or HADOOP_CONF_DIR.");
    }
    ApplicationSpec spec =
        ApplicationSpecs.prepare(options, settings, FRAMEWORK_MIB, defaults, notices);
    ProcessBuilder submitter = SubmitterProcess.builder(settings);
    if (hadoop == null) {
      submitter.command(withOwnClient(Path.of(spec.jar).resolveSibling("*"), settings));
    } else {
      submitter
          .command(hadoop.toString(), "jar", spec.jar, Main.SUBMIT_MAPREDUCE)
          .environment()
          .merge(
              "HADOOP_CLIENT_OPTS",
              String.join(" ", SubmitterProcess.javaOptions(settings)),
              (users, own) -> own + " " + users);
    }
    return (name, ticket, events) -> {
      ApplicationSpecs.complete(spec, name, ticket);
      return SubmitterProcess.start(submitter, spec, events, notices);
    };
  }

  private static List<String> withOwnClient(Path jars, Settings settings) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(SubmitterProcess.javaOptions(settings));
    command.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-Xlog:disable"));
    // The launcher's class data fits, since this class path starts as its own does.
    Stream.of(ProcessHandle.current().info().arguments().orElse(new String[0]))
        .filter(argument -> argument.startsWith("-XX:SharedArchiveFile="))
        .forEach(command::add);
    String site = settings.siteDirectory();
    command.addAll(
        List.of(
            "-cp",
            jars + (site == null ? "" : File.pathSeparator + site),
            Main.class.getName(),
            Main.SUBMIT_MAPREDUCE));
    return command;
  }
}
