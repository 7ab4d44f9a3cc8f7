package dev.barge.bench;

import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Has the tools take turns, so that none is always first. */
final class Turns {
  interface Turn {
    Outcome take(Tool tool, int round) throws IOException, InterruptedException;
  }

  private Turns() {}

  /** Each tool's outcomes, by its name. Rounds count from 1. */
  static Map<String, List<Outcome>> take(List<Tool> tools, int rounds, Turn turn)
      throws IOException, InterruptedException {
    List<Tool> order = new ArrayList<>(tools);
    Map<String, List<Outcome>> outcomes = new LinkedHashMap<>();
    for (int round = 1; round <= rounds; round++) {
      for (Tool tool : order) {
        outcomes
            .computeIfAbsent(tool.name(), name -> new ArrayList<>())
            .add(turn.take(tool, round));
      }
      Collections.rotate(order, -1);
    }
    return outcomes;
  }
}
