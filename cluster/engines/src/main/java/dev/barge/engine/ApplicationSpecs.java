package dev.barge.engine;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.shim.ApplicationSpec;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Describes the application that a submitter is to start, the same way for each framework. */
final class ApplicationSpecs {
  private static final String OPTIONS = "barge.worker.opts";
  private static final List<String> OWN_KEYS =
      List.of(WorkerJava.RUNTIME, WorkerJava.JAVA, OPTIONS);

  /** A worker's classes, code, thread stacks and native buffers. */
  private static final int OFF_HEAP_MIB = 160;

  private static final double HEAP_SHARE = 0.8;
  private static final int MAX_NAME_LENGTH = 200;

  private ApplicationSpecs() {}

  /**
   * All but what {@link #complete} adds. Makes the archive if there is none yet.
   *
   * @param frameworkMiB what the framework's own process takes of a container
   * @param defaults as in {@link ApplicationSpec}
   */
  static ApplicationSpec prepare(
      ClusterOptions options,
      Settings settings,
      int frameworkMiB,
      Map<String, String> defaults,
      Consumer<String> notices)
      throws StoreException {
    for (String key : options.settings().keySet()) {
      if (key.startsWith("barge.") && !OWN_KEYS.contains(key)) {
        throw StoreException.invalid(
            key, "unknown engine setting. Barge has " + String.join(", ", OWN_KEYS) + ".");
      }
    }
    WorkerJava java = WorkerJava.of(options.settings());
    ApplicationSpec spec = new ApplicationSpec();
    spec.workers = options.workers();
    spec.memoryMiB = options.memoryMiB();
    spec.cores = options.cores();
    spec.queue = options.queue();
    spec.principal = onThisHost(text(settings, Settings.PRINCIPAL));
    String keytab = text(settings, Settings.KEYTAB);
    spec.keytab = keytab == null ? null : Path.of(keytab).toAbsolutePath().toString();
    spec.keysWithheld = SubmitterProcess.withholdsKeys();
    Installation installation = Installation.find(settings);
    spec.jar = installation.clusterJar().toString();
    spec.archive = new WorkerArchive(installation, java).findOrMake(settings, notices).toString();
    spec.command.addAll(command(java, options, frameworkMiB));
    spec.defaults.putAll(defaults);
    spec.settings.putAll(options.settings());
    spec.settings.keySet().removeAll(OWN_KEYS);
    return spec;
  }

  private static @Nullable String text(Settings settings, String key) throws StoreException {
    Settings.Value value = settings.find(List.of(key));
    return value == null ? null : value.text();
  }

  /** Puts this machine's name in place of _HOST, as Hadoop does and Spark does not. */
  static @Nullable String onThisHost(@Nullable String principal) throws StoreException {
    if (principal == null || !principal.contains("/_HOST@")) {
      return principal;
    }
    try {
      String host = InetAddress.getLocalHost().getCanonicalHostName().toLowerCase(Locale.ROOT);
      return principal.replace("/_HOST@", "/" + host + "@");
    } catch (UnknownHostException e) {
      throw StoreException.invalid(
          principal,
          "needs this machine's name, which does not resolve. Write it in place of _HOST.");
    }
  }

  private static List<String> command(WorkerJava java, ClusterOptions options, int frameworkMiB) {
    String users = options.settings().getOrDefault(OPTIONS, "").strip();
    long heapMiB = (long) ((options.memoryMiB() - frameworkMiB - OFF_HEAP_MIB) * HEAP_SHARE);
    List<String> command =
        new ArrayList<>(
            List.of(
                java.program(),
                "@" + WorkerArchive.OPTIONS,
                // First, so that a heap size added there for the client cannot outgrow the
                // container.
                "@lib/jvm.options",
                "-Xmx" + heapMiB + "m",
                "-XX:ActiveProcessorCount=" + options.cores(),
                // What Java reserves by default would fail YARN's check of virtual memory.
                "-XX:CompressedClassSpaceSize=64m",
                "-XX:ReservedCodeCacheSize=48m",
                "-Xss512k"));
    if (!users.matches("(?s).*-XX:\\+Use\\w+GC.*")) {
      command.add("@lib/gc.options");
    }
    if (!users.isEmpty()) {
      command.addAll(List.of(users.split("\\s+", -1)));
    }
    command.addAll(List.of("dev.barge.cli.Main", "worker"));
    return command;
  }

  /** Adds what is known only at the launch. */
  static void complete(ApplicationSpec spec, String name, String ticket) {
    spec.name = shown(name);
    spec.ticket = ticket;
  }

  /** A name has paths in it, and goes into XML, a shell script and settings that expand ${...}. */
  private static String shown(String name) {
    String plain = name.replaceAll("[^\\p{L}\\p{N} /:._=,@+-]", "_");
    return plain.codePointCount(0, plain.length()) <= MAX_NAME_LENGTH
        ? plain
        : plain.substring(0, plain.offsetByCodePoints(0, MAX_NAME_LENGTH));
  }
}
