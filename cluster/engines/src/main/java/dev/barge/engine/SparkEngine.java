package dev.barge.engine;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.cluster.Engine;
import dev.barge.shim.ApplicationSpec;
import dev.barge.shim.CallerSettings;
import dev.barge.shim.Main;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs each worker as a task on a Spark executor of its own. */
public final class SparkEngine implements Engine {
  /** What an idle executor uses. */
  private static final int FRAMEWORK_MIB = 400;

  /** Those that spark-submit itself acts on. Others stay off its command line. */
  private static final String SUBMIT_KEYS =
      "spark\\.(master|driver\\.(memory|extraClassPath|extraLibraryPath))";

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public Launcher prepare(ClusterOptions options, Settings settings, Consumer<String> notices)
      throws StoreException {
    Path sparkSubmit = Programs.find("spark-submit", "SPARK_HOME", settings);
    if (sparkSubmit == null) {
      throw StoreException.invalid(
          "--engine spark", "needs spark-submit. Put it on the PATH, or set SPARK_HOME.");
    }
    if (!options.settings().getOrDefault("spark.submit.deployMode", "client").equals("client")) {
      throw StoreException.invalid(
          "spark.submit.deployMode", "must be client: the driver belongs to this command.");
    }
    Map<String, String> defaults = callersProperties(settings);
    SparkSite site = new SparkSite(sparkSubmit, settings);
    ApplicationSpec spec =
        ApplicationSpecs.prepare(options, settings, FRAMEWORK_MIB, defaults, notices);
    SparkMaster.requireCluster(
        options.settings().getOrDefault(SparkMaster.KEY, defaults.get(SparkMaster.KEY)),
        sparkSubmit,
        settings);
    ProcessBuilder submitter = SubmitterProcess.builder(settings);
    submitter
        .environment()
        .merge(
            "SPARK_SUBMIT_OPTS",
            SubmitterProcess.javaOptions(settings).stream()
                .map(option -> '"' + option.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                .collect(Collectors.joining(" ")),
            (users, own) -> own + " " + users);
    return (name, ticket, events) -> {
      ApplicationSpecs.complete(spec, name, ticket);
      Path copies = site.write(spec, submitter.environment());
      try {
        SubmitterProcess process =
            SubmitterProcess.start(
                submitter.command(command(sparkSubmit, spec)), spec, events, notices);
        process.afterExit(() -> SparkSite.remove(copies));
        return process;
      } catch (StoreException e) {
        SparkSite.remove(copies);
        throw e;
      }
    };
  }

  private static List<String> command(Path sparkSubmit, ApplicationSpec spec) {
    List<String> command =
        new ArrayList<>(
            List.of(
                sparkSubmit.toString(),
                "--deploy-mode",
                "client",
                "--class",
                Main.class.getName()));
    Map<String, String> all = new HashMap<>(spec.defaults);
    all.putAll(spec.settings);
    all.forEach(
        (key, value) -> {
          if (key.matches(SUBMIT_KEYS)) {
            command.addAll(List.of("--conf", key + "=" + value));
          }
        });
    if (spec.principal != null && spec.keytab != null) {
      command.addAll(List.of("--principal", spec.principal, "--keytab", spec.keytab));
    }
    command.addAll(List.of(spec.jar, Main.SUBMIT_SPARK));
    return command;
  }

  /** Those of a spark-submit that started this command, and then any given with {@code -D}. */
  private static Map<String, String> callersProperties(Settings settings) throws StoreException {
    Map<String, String> properties =
        Settings.parse(
            CallerSettings.SPARK_PROPERTIES, settings.environment(CallerSettings.SPARK_PROPERTIES));
    properties.putAll(settings.overrides());
    properties.keySet().removeIf(key -> !key.startsWith("spark."));
    return properties;
  }
}
