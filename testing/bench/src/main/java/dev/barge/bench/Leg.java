package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import java.util.List;

/** One way of a round trip from local disk: up to a store, or down from it. */
record Leg(Load load, boolean up) {
  enum Load {
    SMALL(Dataset.FEW_SMALL),
    LARGE(Dataset.HALF_GIB);

    final Dataset data;

    Load(Dataset data) {
      this.data = data;
    }
  }

  static final List<Leg> ALL =
      List.of(
          new Leg(Load.SMALL, true),
          new Leg(Load.SMALL, false),
          new Leg(Load.LARGE, true),
          new Leg(Load.LARGE, false));

  String title(String store) {
    return load.data.title() + ", " + (up ? "local to " + store : store + " to local");
  }
}
