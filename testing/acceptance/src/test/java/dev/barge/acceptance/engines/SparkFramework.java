package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Eventually;
import dev.barge.testkit.SparkCluster;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Spark, standalone or on YARN. The properties {@code spark.test.home} and {@code spark.test.java}
 * name another Spark, and the Java for it.
 */
public abstract class SparkFramework implements Framework {
  private static final Path JAVA =
      Path.of(System.getProperty("spark.test.java", System.getProperty("java.home")));

  private static SparkFramework shared;

  final Path dir;

  private SparkFramework(Path dir) {
    this.dir = dir;
  }

  private static Path home() {
    String named = System.getProperty("spark.test.home");
    return named == null ? SparkCluster.installed() : Path.of(named);
  }

  /** Standalone, started on first use. */
  public static synchronized SparkFramework shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = new Standalone(Servers.directory("spark"));
    }
    return shared;
  }

  public static SparkFramework on(YarnFramework yarn) throws IOException {
    return new OnYarn(Servers.directory("spark"), yarn);
  }

  @Override
  public String engine() {
    return "spark";
  }

  @Override
  public List<String> ownCommand() {
    return List.of(home() + "/bin/spark-submit", Barge.CLUSTER_JAR);
  }

  /** Waits until the log is whole. */
  final JsonNode event(String application, String kind) throws Exception {
    Path log = dir.resolve("events").resolve(application);
    Eventually.holds("the event log is closed", () -> Files.exists(log));
    try (Stream<String> lines = Files.lines(log)) {
      return new ObjectMapper()
          .readTree(
              lines
                  .filter(line -> line.contains("\"SparkListener" + kind + "\""))
                  .findFirst()
                  .orElseThrow());
    }
  }

  @Override
  public void assertSucceeded(String application) throws Exception {
    assertThat(event(application, "JobEnd").at("/Job Result/Result").asText())
        .isEqualTo("JobSucceeded");
  }

  @Override
  public long counter(String application, String name) throws Exception {
    JsonNode all = event(application, "StageCompleted").at("/Stage Info/Accumulables");
    for (JsonNode accumulator : all) {
      if (accumulator.get("Name").asText().equals(name)) {
        return Long.parseLong(accumulator.get("Value").asText());
      }
    }
    throw new AssertionError("No " + name + " in " + all);
  }

  private static final class Standalone extends SparkFramework {
    /** It ends with this process. */
    private final SparkCluster cluster;

    Standalone(Path dir) throws IOException, InterruptedException {
      super(dir);
      cluster = SparkCluster.start(dir, home(), JAVA);
    }

    @Override
    public Map<String, String> environment() {
      return cluster.environment();
    }

    @Override
    public List<ProcessHandle> servers() {
      return cluster.processes();
    }

    @Override
    public boolean isOver(String application) throws IOException {
      return !cluster.finalState(application).isEmpty();
    }

    @Override
    public List<Path> traces(Path spare) {
      return List.of(dir);
    }
  }

  private static final class OnYarn extends SparkFramework {
    private final YarnFramework yarn;
    private final Map<String, String> environment;

    OnYarn(Path dir, YarnFramework yarn) throws IOException {
      super(dir);
      this.yarn = yarn;
      environment = new HashMap<>(SparkCluster.configure(dir, home(), JAVA, "yarn"));
      environment.put("HADOOP_CONF_DIR", yarn.yarn().conf().toString());
      Files.writeString(
          dir.resolve("conf/spark-defaults.conf"),
          "spark.yarn.jars local:" + home() + "/jars/*\nspark.yarn.populateHadoopClasspath false\n",
          java.nio.file.StandardOpenOption.APPEND);
    }

    @Override
    public Map<String, String> environment() {
      return environment;
    }

    @Override
    public List<ProcessHandle> servers() {
      return yarn.servers();
    }

    @Override
    public boolean isOver(String application) throws IOException {
      return yarn.isOver(application);
    }

    @Override
    public void assertSucceeded(String application) throws Exception {
      super.assertSucceeded(application);
      yarn.assertSucceeded(application);
    }

    @Override
    public List<Path> traces(Path spare) throws IOException {
      List<Path> all = new ArrayList<>(yarn.traces(spare));
      all.add(dir);
      return all;
    }
  }
}
