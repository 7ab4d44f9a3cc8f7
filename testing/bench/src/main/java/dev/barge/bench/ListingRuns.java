package dev.barge.bench;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.Dataset;
import dev.barge.bench.data.Tree;
import dev.barge.bench.relay.Relay;
import dev.barge.bench.sink.Sink;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Copy;
import dev.barge.bench.tool.Rclone;
import dev.barge.bench.tool.S3Access;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists many keys in a distant bucket, which no ledger knows. */
record ListingRuns(Barge barge, Meter meter, Conditions conditions, Report report) {
  static final String ID = "listing";

  private static final Relay.Shape LINK = new Relay.Shape(Duration.ofMillis(100), 50_000_000);
  private static final String SCAN = "one scan";
  private static final Goal FEW_REQUESTS = new Goal.RequestsWithin(2, SCAN);

  void run() throws IOException, InterruptedException {
    Rclone rclone = new Rclone();
    rclone.prepare();
    Tool listing = barge.runAs(barge::list);
    Tool scan = rclone.runAs(SCAN, (copy, s3) -> rclone.list(copy, s3, "--fast-list"));
    Tool tuned =
        rclone.runAs((copy, s3) -> rclone.list(copy, s3, "--checkers=128", "--disable=ListR"));
    try (Sink sink = new Sink(meter.work().resolve(ID));
        Relay relay = Relay.start(sink.port(), LINK)) {
      S3Access s3 = S3Access.toAnyKeys(relay.port(), sink.certificate());
      Goal faster = new Goal.Faster(2.5, Rclone.NAME);
      compare(sink, s3, Dataset.UNEVEN_KEYS, List.of(listing, tuned, scan), faster);
      compare(sink, s3, Dataset.HASHED_KEYS, List.of(listing, scan), new Goal.Faster(8, SCAN));
    }
  }

  private void compare(Sink sink, S3Access s3, Dataset data, List<Tool> tools, Goal speed)
      throws IOException, InterruptedException {
    Tree keys = new Tree(sink.site(), "source", conditions.files(data));
    keys.load();
    Map<String, List<Outcome>> outcomes =
        Turns.take(
            tools,
            conditions.runs(),
            (tool, round) -> {
              String run = ID + "-" + data + "-" + tool.name().replace(' ', '-') + "-" + round;
              return meter.run(
                  run,
                  tool.command(new Copy(keys, keys, meter.scratch(run), false), s3),
                  sink::requests,
                  () -> missing(keys, meter.log(run)));
            });
    String title = "Listing " + data.title() + ", 100 ms away";
    report.add(title, List.of(speed, FEW_REQUESTS), Size.of(keys.files()), outcomes);
    keys.remove();
  }

  private static List<String> missing(Tree keys, Path output) throws IOException {
    Set<String> shown;
    try (Stream<String> lines = Files.lines(output)) {
      shown =
          lines.map(line -> line.replaceFirst("^.*(source/| )", "")).collect(Collectors.toSet());
    }
    return keys.files().stream()
        .map(DataFile::name)
        .filter(name -> !shown.contains(name))
        .map(name -> name + " is missing")
        .toList();
  }
}
