package dev.barge.bench;

import dev.barge.bench.data.Tree;
import dev.barge.bench.relay.Relay;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Kills the copy of one large file, times the run that ends it, and reports what crossed twice. */
record Resumes(Workload workload, Servers servers, Meter meter, Report report)
    implements Turns.Turn {
  static final int KILL_AT_PERCENT = 80;

  /** Barge's part size for files of up to 2 GiB. */
  private static final long S3_PART_BYTES = 8 << 20;

  /** The relay at the moment of the kill. */
  private record Kill(long bytesCrossed, int connections) {}

  @Override
  public Outcome take(Tool tool, int round) throws IOException, InterruptedException {
    String run = workload.runName(tool, round);
    long fileBytes = workload.source().files().get(0).size();
    // A relay of its own counts nothing but these two runs.
    try (Relay relay = Relay.start(servers.minio().endpoint().getPort(), Link.NEAR.shape())) {
      Command command =
          workload.through(servers.s3Access(relay)).command(tool, run, meter.scratch(run));
      Kill kill = killAt(fileBytes * KILL_AT_PERCENT / 100, command, relay, run + "-killed");
      if (kill == null) {
        return new Outcome.Failure("FAILED: never got to the kill, see " + run + "-killed.log");
      }
      boolean upload = workload.row().to() == Row.Side.S3;
      // An upload sends a part on each connection, but a download reads one block on several.
      long parts = upload ? kill.connections() : filesOpenInHdfs();
      long partBytes =
          upload ? S3_PART_BYTES : servers.hdfs().fileSystem().getDefaultBlockSize(new Path("/"));

      Tree target = workload.target(run);
      Outcome outcome = meter.run(run, command, servers.requests(), target::damage);
      if (outcome instanceof Cost) {
        Resent resent =
            new Resent(relay.bytesCrossed() - fileBytes, kill.bytesCrossed(), parts, partBytes);
        String work = workload.row().title();
        report.addGoal(work, resent.goal(), resent.measured(), resent.verdict());
        int strays = target.listing().size() - 1;
        report.addGoal(
            work,
            "leaves no other file behind",
            Integer.toString(strays),
            Report.Verdict.of(strays == 0));
      }
      return outcome;
    } finally {
      workload.removeTargets();
    }
  }

  /** Null if the process ended by itself, or time ran out. */
  private @Nullable Kill killAt(long bytes, Command command, Relay relay, String run)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    // The launcher replaces itself with the JVM, so this is the process that copies.
    Process process = command.start(meter.log(run));
    try {
      while (relay.bytesCrossed() < bytes) {
        if (process.waitFor(2, TimeUnit.MILLISECONDS)
            || System.nanoTime() - start > meter.limit().toNanos()) {
          return null;
        }
      }
      return process.isAlive() ? new Kill(relay.bytesCrossed(), relay.openConnections()) : null;
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  /** A killed writer's leases outlast it. */
  private long filesOpenInHdfs() {
    return servers.hdfs().cluster().getNamesystem().getNumFilesUnderConstruction();
  }
}
