package dev.barge.cli.dialect;

import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a dialect's job runs, and how the original's limits carry over there. */
final class Engines {
  static final String FRAMEWORK = "mapreduce.framework.name";
  static final String LOCAL = "local";
  static final String CONCURRENCY = "barge.concurrency.max";

  /** A worker keeps several copies going, so it stands in for this many of the original's tasks. */
  private static final int TASKS_PER_WORKER = 4;

  private static final int MOST_WORKERS = 1000;
  private static final int MOST_IN_FLIGHT = 9999;

  private Engines() {}

  /**
   * A cluster's nodes do not see this machine's disk, so a job on that stays here unless told. Null
   * if it is left to what the original would have used.
   */
  static @Nullable String required(Invocation call, List<String> sources, String target)
      throws StoreException {
    String named = call.words().value("engine");
    if (named != null) {
      return named.strip().toLowerCase(Locale.ROOT);
    }
    String standing = call.variable("BARGE_ENGINE");
    // That hadoop jar started this says nothing yet of a cluster.
    if (standing != null && !(standing.equals("mapreduce") && call.isFromFramework())) {
      return standing.toLowerCase(Locale.ROOT);
    }
    boolean onDisk = HadoopPaths.isLocal(target) || sources.stream().anyMatch(HadoopPaths::isLocal);
    return onDisk && !call.hasNativeOption("--shared-paths") ? LOCAL : null;
  }

  /** For a tool that runs on MapReduce where that is configured. */
  static String choose(Invocation call, List<String> sources, String target) throws StoreException {
    String required = required(call, sources, target);
    if (required != null) {
      return required;
    }
    String framework = call.settingsWith("mapred-site.xml").getOrDefault(FRAMEWORK, LOCAL);
    return framework.strip().startsWith("yarn") ? "mapreduce" : LOCAL;
  }

  /** Has no more files and parts in flight, in the whole job, than the original has tasks. */
  static void limit(NativeCommand command, String engine, @Nullable Long tasks) {
    command.with("--engine", engine);
    if (tasks == null) {
      return;
    }
    long workers = 1;
    if (!engine.equals(LOCAL)) {
      workers = Math.max(1, Math.min(MOST_WORKERS, tasks / TASKS_PER_WORKER));
      command.with("--workers", workers);
    }
    inFlight(command, tasks / workers);
  }

  /** In each process. */
  static void inFlight(NativeCommand command, long most) {
    command.with("-D" + CONCURRENCY, Math.max(1, Math.min(MOST_IN_FLIGHT, most)));
  }
}
