package dev.barge.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.bench.data.LocalSite;
import dev.barge.bench.data.Tree;
import dev.barge.bench.store.Place;
import dev.barge.bench.store.StoreServer;
import dev.barge.bench.tool.Barge;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Times Barge from local disk to a store and back, on the same files for every store. */
record RoundTrips(Barge barge, Meter meter, Map<Leg.Load, Tree> sources) {
  static RoundTrips load(Barge barge, Meter meter, Conditions conditions, Path dir)
      throws IOException, InterruptedException {
    Map<Leg.Load, Tree> sources = new EnumMap<>(Leg.Load.class);
    for (Leg.Load load : Leg.Load.values()) {
      String name = load.name().toLowerCase(Locale.ROOT);
      Tree source = new Tree(new LocalSite(dir), name, conditions.files(load.data));
      source.load();
      sources.put(load, source);
    }
    return new RoundTrips(barge, meter, sources);
  }

  /** Runs each of the row's legs on a new server. If that server fails, so do they all. */
  Map<Leg, Outcome> take(StoreRow row, int round) throws IOException, InterruptedException {
    Map<Leg, Outcome> outcomes = new HashMap<>();
    try (StoreServer server = row.starter().start(meter.scratch("server"), barge)) {
      for (Map.Entry<Leg.Load, Tree> source : sources.entrySet()) {
        Tree tree = source.getValue();
        String run = row.id() + "-" + round + "-" + tree.directory();
        Place place = server.placeFor(tree);
        Leg up = new Leg(source.getKey(), true);
        Leg down = new Leg(source.getKey(), false);
        if (!row.legs().contains(up)) {
          outcomes.put(down, down(run, tree, place));
          continue;
        }
        Outcome there = up(run, tree, place);
        Outcome back = there instanceof Cost ? down(run, tree, place) : there;
        // Only the way back shows that the way there was right.
        outcomes.put(up, back instanceof Cost ? there : back);
        outcomes.put(down, back);
      }
    } catch (IOException | GeneralSecurityException | RuntimeException | AssertionError e) {
      // The last two are how the test kit reports a missing program, or a fake that has crashed.
      try (PrintWriter log = new PrintWriter(meter.log(row.id() + "-" + round).toFile(), UTF_8)) {
        e.printStackTrace(log);
      }
      String reason = "FAILED: " + e.toString().lines().findFirst().orElseThrow();
      System.err.println("  " + row.id() + ": " + reason);
      row.legs().forEach(leg -> outcomes.put(leg, new Outcome.Failure(reason)));
    }
    meter.clearScratch();
    return outcomes;
  }

  private Outcome up(String run, Tree source, Place place)
      throws IOException, InterruptedException {
    return copy(run + "-up", pathOf(source), place.uri(), place, "targetRequests", List::of);
  }

  private Outcome down(String run, Tree source, Place place)
      throws IOException, InterruptedException {
    Tree back = new Tree(new LocalSite(meter.scratch("back")), run, source.files());
    Outcome outcome =
        copy(run + "-down", place.uri(), pathOf(back), place, "sourceRequests", back::differences);
    back.remove();
    return outcome;
  }

  private Outcome copy(
      String run, String from, String to, Place place, String requestsField, Meter.Check check)
      throws IOException, InterruptedException {
    // An earlier benchmark's count must not be taken for the total so far.
    Files.writeString(meter.log(run), "");
    Pattern count = Pattern.compile('"' + requestsField + "\" ?: ?(\\d+)");
    return meter.run(
        run,
        barge.copy(from, to, place.options(), meter.scratch(run)).with(place.environment()),
        () -> meter.logged(run, count).stream().mapToLong(Long::longValue).sum(),
        () ->
            meter.logged(run, count).isEmpty()
                ? List.of("the summary has no " + requestsField)
                : check.faults());
  }

  private static String pathOf(Tree local) {
    return Path.of(local.directoryUri()).toString();
  }
}
