package dev.barge.acceptance.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Eventually;
import dev.barge.testkit.YarnCluster;
import dev.barge.testkit.site.Servers;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** MapReduce on YARN, with the file system that it stages to. */
public record YarnFramework(YarnCluster yarn, FileSystem files) implements Framework {
  private static final List<String> DIRECTORIES = List.of("/staging", "/history", "/user");

  private static YarnFramework shared;

  /** Hadoop 3.5, started on first use. */
  public static synchronized YarnFramework shared() throws IOException {
    if (shared == null) {
      shared = startForGood(YarnCluster.Release.HADOOP_3_5);
    }
    return shared;
  }

  /** On the shared HDFS, until this process ends. */
  static YarnFramework startForGood(YarnCluster.Release release) throws IOException {
    YarnFramework started = start(Servers.directory("yarn"), release, Servers.hdfs().fileSystem());
    Runtime.getRuntime().addShutdownHook(new Thread(started.yarn::close));
    return started;
  }

  public static YarnFramework start(Path dir, YarnCluster.Release release, FileSystem files)
      throws IOException {
    // Hadoop 3 leaves the memory checks to cgroups, even where it uses none, unless told not to.
    Map<String, String> settings =
        Map.of(
            "yarn.nodemanager.resource.memory.enforced", "false",
            "yarn.nodemanager.container-monitor.interval-ms", "500",
            "fs.defaultFS", files.getUri().toString(),
            "mapreduce.jobhistory.jhist.format", "json",
            "mapreduce.task.progress-report.interval", "500");
    return new YarnFramework(
        YarnCluster.start(dir, release, settings, List.of(), List.of()), files);
  }

  @Override
  public String engine() {
    return "mapreduce";
  }

  @Override
  public Map<String, String> environment() {
    return Map.of("HADOOP_HOME", yarn.home().toString(), "HADOOP_CONF_DIR", yarn.conf().toString());
  }

  @Override
  public List<String> ownCommand() {
    return List.of(yarn.home() + "/bin/hadoop", "jar", Barge.CLUSTER_JAR);
  }

  @Override
  public List<ProcessHandle> servers() {
    return List.of(yarn.process());
  }

  @Override
  public boolean isOver(String application) throws IOException {
    String job = application.replace("application", "job");
    return report(application).isOver()
        && below("/staging").stream().noneMatch(file -> file.getPath().toString().contains(job));
  }

  YarnCluster.Application report(String application) throws IOException {
    return yarn.application(application).orElseThrow();
  }

  @Override
  public void assertSucceeded(String application) throws Exception {
    Eventually.holds(
        "it has an outcome", () -> !report(application).finalStatus().equals("UNDEFINED"));
    assertThat(report(application).finalStatus()).isEqualTo("SUCCEEDED");
  }

  @Override
  public long counter(String application, String name) throws Exception {
    String end = events(application, "JOB_FINISHED").get(0);
    Matcher total = Pattern.compile("\"" + name + "\",\"value\":(\\d+)").matcher(end);
    assertThat(total.find()).as("%s in %s", name, end).isTrue();
    return Long.parseLong(total.group(1));
  }

  /** Those of one type in the job's history, once that is written. */
  List<String> events(String application, String type) throws Exception {
    String job = application.replace("application", "job");
    List<String> history = new ArrayList<>();
    Eventually.holds(
        "its history is written",
        () -> {
          for (FileStatus file : below("/history")) {
            if (history.isEmpty() && file.getPath().getName().matches(job + "-.*\\.jhist")) {
              new String(read(file), UTF_8).lines().forEach(history::add);
            }
          }
          return !history.isEmpty();
        });
    return history.stream().filter(line -> line.contains("\"type\":\"" + type + "\"")).toList();
  }

  @Override
  public List<Path> traces(Path spare) throws IOException {
    for (String directory : DIRECTORIES) {
      for (FileStatus file : below(directory)) {
        if (!file.getPath().getName().matches(".*\\.(tar|jar|zip)")) {
          Files.write(Files.createTempFile(spare, "", file.getPath().getName()), read(file));
        }
      }
    }
    return List.of(spare, yarn.nodes(), yarn.home().resolve("log"));
  }

  /** The servers move and remove files meanwhile. */
  List<FileStatus> below(String directory) throws IOException {
    List<FileStatus> found = new ArrayList<>();
    try {
      for (FileStatus child : files.listStatus(new org.apache.hadoop.fs.Path(directory))) {
        found.addAll(child.isFile() ? List.of(child) : below(child.getPath().toString()));
      }
    } catch (FileNotFoundException e) {
      return List.of();
    }
    return found;
  }

  private byte[] read(FileStatus file) throws IOException {
    try (InputStream in = files.open(file.getPath())) {
      return in.readAllBytes();
    } catch (FileNotFoundException e) {
      return new byte[0];
    }
  }
}
