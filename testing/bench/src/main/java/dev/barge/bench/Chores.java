package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Copy;
import dev.barge.bench.tool.Rclone;
import dev.barge.bench.tool.S3Access;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What follows a copy: one tree is copied with its attributes, verified, moved and deleted. */
record Chores(Barge barge, Servers servers, Meter meter, Conditions conditions, Report report) {
  static final String ID = "chores";

  /**
   * Each tool's words are its verb, and then its options. {@code after} is what must be there then.
   */
  private record Chore(String title, String barge, String rclone, Tree from, Tree after) {}

  void run() throws IOException, InterruptedException {
    Site disk = servers.site(Row.Side.DISK, Link.NEAR);
    Site bucket = servers.site(Row.Side.S3, Link.NEAR);
    Tree source = new Tree(disk, "source/" + ID, conditions.files(Dataset.SMALL));
    Tree nothing = new Tree(disk, "source/nothing", List.of());
    Tree copy = new Tree(bucket, "target/copy", source.files());
    Tree moved = new Tree(bucket, "target/moved", source.files());
    source.load();
    Files.createDirectories(Path.of(nothing.directoryUri()));
    List<Chore> chores =
        List.of(
            new Chore(
                "disk to S3 with attributes", "cp --preserve", "copy --metadata", source, copy),
            new Chore("verified", "verify", "check", source, copy),
            new Chore("moved in a bucket", "mv", "move", copy, moved),
            new Chore(
                "deleted by a mirror",
                "mirror --allow-empty-source --max-delete=unlimited",
                "sync",
                nothing,
                new Tree(bucket, moved.directory(), List.of())));

    Rclone rclone = new Rclone();
    rclone.prepare();
    Map<Chore, Map<String, List<Outcome>>> outcomes = new LinkedHashMap<>();
    Turns.take(
        List.of(barge, rclone),
        conditions.runs(),
        (tool, round) -> {
          Outcome last = new Outcome.Failure("not run");
          for (Chore chore : chores) {
            String run = ID + "-" + chores.indexOf(chore) + "-" + tool.name() + "-" + round;
            last =
                meter.run(
                    run, command(tool, chore), servers.requests(), chore.after()::differences);
            outcomes
                .computeIfAbsent(chore, unused -> new LinkedHashMap<>())
                .computeIfAbsent(tool.name(), unused -> new ArrayList<>())
                .add(last);
          }
          meter.clearScratch();
          return last;
        });
    outcomes.forEach(
        (chore, runs) ->
            report.add(
                Dataset.SMALL.title() + ", " + chore.title(),
                List.of(new Goal.Faster(1, Rclone.NAME)),
                Size.of(source.files()),
                runs));
    source.remove();
  }

  private Command command(Tool tool, Chore chore) throws IOException, InterruptedException {
    S3Access s3 = servers.s3Access(Link.NEAR);
    // A mirror would spare what the same state knows to have been moved.
    Path state = meter.scratch(chore.title());
    if (tool instanceof Rclone rclone) {
      List<String> words = List.of(chore.rclone().split(" ", -1));
      return rclone.any(
          words.get(0),
          new Copy(chore.from(), chore.after(), state, /* rerun= */ false),
          s3,
          words.stream().skip(1).toArray(String[]::new));
    }
    List<String> words = new ArrayList<>(List.of(chore.barge().split(" ", -1)));
    words.addAll(List.of(chore.from().uri().toString(), chore.after().uri().toString()));
    return barge.any(words, state).with(s3.awsVariables());
  }
}
