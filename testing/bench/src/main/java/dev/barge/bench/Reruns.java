package dev.barge.bench;

import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.bench.relay.Relay;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Times each tool on a target that it has filled before, and in which it must change nothing. */
final class Reruns implements Turns.Turn {
  /** No tool can trust the time of a file that was written just before it was copied. */
  private static final Duration SOURCE_AGE = Duration.ofSeconds(5);

  private record Filled(
      Outcome outcome, Tree target, Map<String, Site.Listed> listing, Command rerun) {}

  private final Workload workload;
  private final Servers servers;
  private final Meter meter;
  private final int lastRound;
  private final Map<Tool, Filled> targets = new HashMap<>();

  private Reruns(Workload workload, Servers servers, Meter meter, int lastRound) {
    this.workload = workload;
    this.servers = servers;
    this.meter = meter;
    this.lastRound = lastRound;
  }

  static Reruns fill(
      Workload workload, List<Tool> tools, Servers servers, Meter meter, Conditions conditions)
      throws IOException, InterruptedException {
    Reruns reruns = new Reruns(workload, servers, meter, conditions.runs());
    Thread.sleep(SOURCE_AGE.toMillis());
    // Going round the relay would change the endpoint, by which Barge knows its target.
    servers.relay().reshape(Relay.Shape.UNHINDERED);
    try {
      for (Tool tool : tools) {
        reruns.targets.put(tool, reruns.fillTarget(tool));
      }
    } finally {
      servers.relay().reshape(Link.NEAR.shape());
    }
    return reruns;
  }

  private Filled fillTarget(Tool tool) throws IOException, InterruptedException {
    String name = workload.runName(tool, "fill");
    Tree target = workload.target(name);
    Command fill = workload.command(tool, name, meter.scratch(name));
    Outcome outcome = meter.run(name, fill, servers.requests(), List::of);
    return new Filled(
        outcome, target, target.listing(), workload.rerunCommand(tool, name, meter.scratch(name)));
  }

  @Override
  public Outcome take(Tool tool, int round) throws IOException, InterruptedException {
    Filled filled = Objects.requireNonNull(targets.get(tool));
    if (filled.outcome() instanceof Outcome.Failure) {
      return filled.outcome();
    }
    return meter.run(
        workload.runName(tool, round),
        filled.rerun(),
        servers.requests(),
        () -> {
          List<String> faults = new ArrayList<>(filled.target().changesSince(filled.listing()));
          // If nothing was written, one reading vouches for the fill and for every rerun.
          if (round == lastRound) {
            faults.addAll(filled.target().differences());
          }
          return faults;
        });
  }
}
