package dev.barge.bench;

import dev.barge.bench.data.LocalTrees;
import dev.barge.bench.tool.Barge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Sets Barge's cost on each store against its cost on a baseline in the same run. */
record StoreComparison(Barge barge, Meter meter, Conditions conditions, Report report) {
  private static final Goal FEW_REQUESTS = new Goal.RequestsAFile(1.1);

  private static final int REHEARSAL_SHRINK = 4;

  void run(List<StoreRow> chosen) throws IOException, InterruptedException {
    List<StoreRow> rows =
        chosen.stream().flatMap(row -> Stream.of(row.baseline(), row)).distinct().toList();
    Path data = meter.work().resolve("store-data");
    rehearse(data);
    RoundTrips trips = RoundTrips.load(barge, meter, conditions, data);
    List<List<Map<Leg, Outcome>>> roundsByRow = new ArrayList<>();
    rows.forEach(row -> roundsByRow.add(new ArrayList<>()));
    for (int round = 1; round <= conditions.runs(); round++) {
      for (int i = 0; i < rows.size(); i++) {
        System.err.println("Starting " + rows.get(i).id());
        roundsByRow.get(i).add(trips.take(rows.get(i), round));
      }
    }
    LocalTrees.delete(data);
    for (int i = 0; i < rows.size(); i++) {
      for (Leg leg : rows.get(i).legs()) {
        int baseline = rows.indexOf(rows.get(i).baseline());
        add(
            rows.get(i),
            leg,
            runsOf(leg, roundsByRow.get(i)),
            runsOf(leg, roundsByRow.get(baseline)));
      }
    }
  }

  /** Untimed. A baseline that met cold code in the fake and in TLS would flatter every store. */
  private void rehearse(Path data) throws IOException, InterruptedException {
    System.err.println("Warming up the fake");
    int shrink = Math.max(conditions.shrink(), REHEARSAL_SHRINK);
    RoundTrips.load(barge, meter, new Conditions(conditions.seed(), 1, shrink), data)
        .take(StoreRow.BASELINE, 0);
    LocalTrees.delete(data);
  }

  private static List<Outcome> runsOf(Leg leg, List<Map<Leg, Outcome>> rounds) {
    return rounds.stream().map(round -> Objects.requireNonNull(round.get(leg))).toList();
  }

  void add(StoreRow row, Leg leg, List<Outcome> runs, List<Outcome> baseline) {
    String work = leg.title(row.name());
    Size size = Size.of(conditions.files(leg.load().data));
    Map<String, List<Outcome>> both = Map.of(Barge.NAME, runs, row.baseline().name(), baseline);
    report.addCost(work, Barge.NAME, size.files(), runs);
    if (leg.load() == Leg.Load.SMALL
        && (row.kind() == StoreRow.Kind.OBJECT_STORE || row.kind() == StoreRow.Kind.SOURCE)) {
      report.judge(work, FEW_REQUESTS, size, both);
    }
    if (!row.equals(row.baseline())) {
      report.judge(work, new Goal.CpuWithin(1.3, List.of(row.baseline().name())), size, both);
    }
  }
}
