package dev.barge.bench;

import dev.barge.bench.synthetic.Layout;
import java.util.List;

/** A tree on which Barge's planning is timed, with no servers. */
record PlanRow(String id, String shape, Layout layout) {
  static final List<PlanRow> ALL =
      List.of(
          new PlanRow("plan-flat", "in one directory", Layout.FLAT),
          new PlanRow("plan-deep", "in directories of 100", Layout.DEEP));
}
