package dev.barge.bench;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.Dataset;
import dev.barge.bench.data.LocalSite;
import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Copy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Sets merging against Barge's own plain copy, and its gzip against the gzip program. */
record Reshapes(Barge barge, Meter meter, Conditions conditions, Report report) {
  static final String MERGE = "merge-small";
  static final String GZIP = "gzip-large";

  private static final double MERGE_GOAL = 2;
  private static final double GZIP_GOAL = 1.7;

  private interface Turn {
    Outcome take(String run) throws IOException, InterruptedException;
  }

  void merge(Servers servers) throws IOException, InterruptedException {
    System.err.println("Loading " + MERGE);
    Tree source =
        new Tree(
            servers.site(Row.Side.HDFS, Link.NEAR),
            "source/" + MERGE,
            conditions.files(Dataset.SMALL_LOGS));
    source.load();
    Turn merged = run -> copy(servers, source, run, true);
    // Untimed, so that neither side is the first to read the files.
    merged.take(MERGE + "-rehearsal");
    compare(
        MERGE,
        "20,000 small text files, HDFS to S3, --compact 128MiB",
        Size.of(source.files()),
        MERGE_GOAL,
        merged,
        "Barge, unmerged",
        run -> copy(servers, source, run, false));
    source.remove();
  }

  private Outcome copy(Servers servers, Tree source, String run, boolean merging)
      throws IOException, InterruptedException {
    Tree target =
        new Tree(
            servers.site(Row.Side.S3, Link.NEAR), Workload.TARGETS + "/" + run, source.files());
    Command command =
        barge.command(new Copy(source, target, meter.scratch(run), false), servers.s3Access());
    List<String> arguments = new ArrayList<>(command.arguments());
    if (merging) {
      arguments.add("--compact=128MiB");
    }
    Outcome outcome =
        meter.run(
            run,
            new Command(command.environment(), arguments),
            servers.requests(),
            merging ? () -> faultsOfMerged(target) : target::differences);
    target.remove();
    meter.clearScratch();
    return outcome;
  }

  /** Each directory's visible files, in order, must hold its sources' lines. */
  private static List<String> faultsOfMerged(Tree target) throws IOException {
    Map<String, ByteArrayOutputStream> expected = new TreeMap<>();
    for (DataFile file : target.files()) {
      try (InputStream in = file.open()) {
        byte[] bytes = in.readAllBytes();
        ByteArrayOutputStream all = bytesOf(expected, file.name());
        all.writeBytes(bytes);
        if (bytes[bytes.length - 1] != '\n') {
          all.write('\n');
        }
      }
    }
    Map<String, ByteArrayOutputStream> found = new TreeMap<>();
    List<String> faults = new ArrayList<>();
    for (String name : new TreeSet<>(target.listing().keySet())) {
      if (!name.contains("/.")) {
        if (bytesOf(found, name).size() > 0) {
          faults.add(name + " is a second file in its directory");
        }
        try (InputStream in = target.site().open(target.directory() + "/" + name)) {
          in.transferTo(bytesOf(found, name));
        }
      }
    }
    for (String directory :
        Stream.concat(expected.keySet().stream(), found.keySet().stream()).distinct().toList()) {
      if (!Arrays.equals(
          bytesOf(expected, directory).toByteArray(), bytesOf(found, directory).toByteArray())) {
        faults.add(directory + " has other content");
      }
    }
    return faults;
  }

  private static ByteArrayOutputStream bytesOf(
      Map<String, ByteArrayOutputStream> directories, String name) {
    return directories.computeIfAbsent(
        name.substring(0, name.lastIndexOf('/') + 1), directory -> new ByteArrayOutputStream());
  }

  void gzip() throws IOException, InterruptedException {
    System.err.println("Loading " + GZIP);
    Site disk = new LocalSite(meter.work());
    Tree source = new Tree(disk, GZIP, conditions.files(Dataset.LARGE_LOG));
    source.load();
    DataFile file = source.files().get(0);
    Path plain = meter.work().resolve(GZIP).resolve(file.name());
    Path packed = Path.of(plain + ".gz");
    compare(
        GZIP,
        "One 1 GiB text file to gzip at level 6, on local disk",
        Size.of(source.files()),
        GZIP_GOAL,
        run ->
            compress(
                run,
                barge.copy(
                    plain.toString(),
                    packed.toString(),
                    List.of("--codec=gzip"),
                    meter.scratch(run)),
                file,
                packed),
        "gzip",
        run -> compress(run, Command.of("gzip", "-6", "--keep", plain.toString()), file, packed));
    source.remove();
  }

  private Outcome compress(String run, Command command, DataFile file, Path packed)
      throws IOException, InterruptedException {
    Outcome outcome =
        meter.run(
            run,
            command,
            () -> 0,
            () -> {
              System.err.println("  " + run + ": " + Files.size(packed) + " bytes");
              try (InputStream in = new GZIPInputStream(Files.newInputStream(packed), 1 << 16)) {
                return file.matches(in) ? List.of() : List.of(packed + " has other content");
              }
            });
    Files.deleteIfExists(packed);
    meter.clearScratch();
    return outcome;
  }

  private void compare(
      String id, String work, Size size, double goal, Turn own, String peer, Turn other)
      throws IOException, InterruptedException {
    List<Outcome> ofBarge = new ArrayList<>();
    List<Outcome> ofPeer = new ArrayList<>();
    for (int round = 1; round <= conditions.runs(); round++) {
      if (round % 2 == 1) {
        ofBarge.add(own.take(id + "-barge-" + round));
      }
      ofPeer.add(other.take(id + "-peer-" + round));
      if (round % 2 == 0) {
        ofBarge.add(own.take(id + "-barge-" + round));
      }
    }
    report.addCost(work, Barge.NAME, size.files(), ofBarge);
    report.addCost(work, peer, size.files(), ofPeer);
    report.judge(
        work, new Goal.Faster(goal, peer), size, Map.of(Barge.NAME, ofBarge, peer, ofPeer));
  }
}
