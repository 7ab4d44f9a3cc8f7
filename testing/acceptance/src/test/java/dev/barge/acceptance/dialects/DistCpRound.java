package dev.barge.acceptance.dialects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.acceptance.support.HdfsTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A seeded source, equal targets and options, clear of the differences that the manual lists. */
final class DistCpRound {
  private static final List<String> FILES =
      List.of("part-0", "a b", "caf\u00e9", "x.bak", "_SUCCESS", ".hidden", "100%", "k=v+w", "z");
  private static final List<String> FILTERS =
      List.of(".*\\.bak", ".*/tmp./.*", ".*/tmp.(/.*)?", ".*/[ab]/z");

  private final SplittableRandom random;
  private final HdfsTree tree;
  private final List<String> targets;
  private final List<String> options = new ArrayList<>();
  private final List<String> sources;
  private final String mode;
  private final String letters;
  private final boolean targetExists;

  /** The source files by path, with their block sizes. */
  private final Map<String, Long> files = new TreeMap<>();

  DistCpRound(long seed, HdfsTree tree, List<String> targets, Path scratch) throws IOException {
    this.random = new SplittableRandom(seed);
    this.tree = tree;
    this.targets = targets;
    this.mode = pick(List.of("", "-update", "-update", "-overwrite"));
    this.sources =
        pick(
            List.of(
                List.of("a"), List.of("a"), List.of("a", "b"), List.of("a", "f"), List.of("f")));
    this.targetExists = random.nextInt(4) > 0;
    this.letters = chooseLetters();
    chooseOptions(scratch);
    for (String source : sources) {
      if (source.equals("f")) {
        file(source);
      } else {
        directory(source, source, 0);
      }
    }
    if (targetExists) {
      fillTargets();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String chooseLetters() {
    if (random.nextInt(5) == 0) {
      options.add("-p");
      return "rbugpct";
    }
    StringBuilder chosen = new StringBuilder();
    if (random.nextInt(4) > 0) {
      "rbugpcaxt".chars().filter(letter -> random.nextBoolean()).forEach(chosen::appendCodePoint);
    }
    if (!chosen.isEmpty()) {
      options.add("-p" + chosen);
    }
    return chosen.toString();
  }

  private boolean maybe(boolean possible, String option) {
    return possible && random.nextInt(3) == 0 && options.add(option);
  }

  private void chooseOptions(Path scratch) throws IOException {
    boolean updates = mode.equals("-update");
    if (!maybe(!mode.isEmpty(), "-delete")) {
      Path filters =
          Files.writeString(scratch.resolve("filters"), pick(FILTERS) + "\n" + pick(FILTERS));
      maybe(true, "-filters " + filters);
    }
    if (!maybe(updates && !letters.contains("t"), "-skipcrccheck")) {
      maybe(updates, "-append");
    } else if (random.nextBoolean()) {
      options.add(0, "-Ddistcp.update.modification.time=false");
    }
    maybe(!mode.isEmpty() && sources.equals(List.of("a")), "-updateRoot");
    maybe(mode.isEmpty() && !targetExists, "-atomic");
    maybe(
        true,
        pick(
            List.of(
                "-m 2", "-i", "-direct", "-strategy dynamic", "-bandwidth 50.5", "-useiterator")));
  }

  private void directory(String path, String source, int depth) throws IOException {
    tree.files.mkdirs(tree.path(path));
    for (String name : FILES) {
      // Seldom, two sources have one name at the top.
      if (random.nextInt(source.equals("b") && depth == 0 ? 20 : 4) == 0) {
        file(path + "/" + name);
      }
    }
    if (depth == 0) {
      file(path + "/always-" + source);
    }
    for (String name : List.of("tmp", "day=1 ")) {
      if (depth < 2 && random.nextBoolean()) {
        directory(path + "/" + name + source, source, depth + 1);
      }
    }
    dress(path, List.of("755", "750", "700", "1777"));
  }

  private void file(String path) throws IOException {
    long block = pick(List.of(1L << 20, 2L << 20));
    tree.put(
        path,
        random.nextInt(8) == 0 ? new byte[0] : path.getBytes(UTF_8),
        1 + random.nextInt(2),
        block);
    files.put(path, block);
    dress(path, List.of("644", "640", "600", "755", "444"));
  }

  private void dress(String path, List<String> modes) throws IOException {
    tree.mode(path, pick(modes));
    tree.files.setOwner(
        tree.path(path), pick(List.of("hive", "etl")), pick(List.of("hadoop", "sales")));
    if (letters.contains("a") && random.nextBoolean()) {
      tree.acl(path, "user:audit:r--");
    }
    if (random.nextBoolean()) {
      tree.xattr(path, "user.note", path);
    }
    tree.files.setTimes(tree.path(path), HdfsTree.OLD_MILLIS + random.nextInt(1000), -1);
  }

  /** With copies that are equal, edited or cut short, older or newer, and with surplus files. */
  private void fillTargets() throws IOException {
    for (String target : targets) {
      tree.files.mkdirs(tree.path(target));
    }
    Set<String> taken = new HashSet<>();
    for (Map.Entry<String, Long> file : files.entrySet()) {
      String path = file.getKey();
      String name = mode.isEmpty() ? path : path.substring(path.indexOf('/') + 1);
      byte[] bytes = tree.directory.read(path);
      if (bytes.length == 0 || random.nextInt(3) == 0 || !taken.add(name)) {
        continue;
      }
      int change = mode.isEmpty() ? 0 : random.nextInt(3);
      bytes[0] ^= (byte) (change == 1 ? 1 : 0);
      // Barge appends only where that gives the layout of a new copy.
      boolean sameBlocks =
          (mode.isEmpty() || options.contains("-append"))
              ? letters.matches(".*[bc].*")
              : random.nextBoolean();
      sameBlocks |= letters.contains("c");
      inTargets(
          name,
          change == 2 ? Arrays.copyOf(bytes, bytes.length / 2) : bytes,
          sameBlocks ? file.getValue() : 4 << 20);
    }
    inTargets(pick(List.of("surplus", "old/surplus", "tmpa/surplus")), new byte[1], 4 << 20);
  }

  private void inTargets(String name, byte[] bytes, long block) throws IOException {
    long millis = HdfsTree.OLD_MILLIS + (random.nextBoolean() ? -5000 : 5000);
    for (String target : targets) {
      tree.put(target + "/" + name, bytes, options.contains("-append") ? 1 : 3, block);
      tree.files.setTimes(tree.path(target + "/" + name), millis, -1);
      for (String parent = name; parent.contains("/"); ) {
        parent = parent.substring(0, parent.lastIndexOf('/'));
        tree.files.setTimes(tree.path(target + "/" + parent), millis, -1);
      }
    }
  }

  String line() {
    return Stream.of(options.stream(), Stream.of(mode), sources.stream().map(name -> "@" + name))
        .flatMap(words -> words)
        .collect(Collectors.joining(" "))
        .strip();
  }

  String letters() {
    return letters;
  }

  boolean preservesRoot() {
    return options.contains("-updateRoot")
        || (mode.isEmpty() && !targetExists && sources.size() == 1);
  }
}
