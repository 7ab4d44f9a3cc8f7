package dev.barge.acceptance.support;

import dev.barge.testkit.Programs;
import dev.barge.testkit.site.Servers;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Hadoop's own DistCp, in one process that all tests share, and that ends with theirs. */
public final class RealDistCp {
  private static Process process;
  private static Writer commands;
  private static BufferedReader exitCodes;

  private RealDistCp() {}

  public static synchronized int run(List<String> arguments) throws IOException {
    if (process == null) {
      start();
    }
    commands.write(String.join("\t", arguments) + "\n");
    commands.flush();
    return Integer.parseInt(Objects.requireNonNull(exitCodes.readLine(), "DistCp has ended"));
  }

  private static void start() throws IOException {
    Path jars = Programs.inCheckoutOrSkip("testing/servers/distcp/target/classpath");
    Path work = Servers.directory("distcp");
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                jars.resolveSibling("classes")
                    + File.pathSeparator
                    + Files.readString(jars).strip(),
                "dev.barge.testkit.distcp.DistCpLoop",
                work.toString(),
                Long.toString(Servers.HDFS_BLOCK_BYTES))
            .redirectError(work.resolve("log").toFile())
            .start();
    commands = process.outputWriter(StandardCharsets.UTF_8);
    exitCodes = process.inputReader(StandardCharsets.UTF_8);
  }
}
