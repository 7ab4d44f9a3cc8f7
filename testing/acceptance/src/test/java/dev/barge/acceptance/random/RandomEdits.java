package dev.barge.acceptance.random;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;

import dev.barge.acceptance.support.Subtree;
import dev.barge.store.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Changes a tree in the ways that are hardest for a copy to notice. */
final class RandomEdits {
  /** Names that sort just before and just after a directory of the same start. */
  private static final List<String> COMPONENTS =
      List.of("a", "a-", "a.b", "a0", "b", "\uff5e", "\ud83d\ude00");

  private static final List<Integer> SMALL_SIZES = List.of(0, 1, 1, 1, 7, 7, 70_000);

  /** Two parts and three on a file system; three and five in a bucket. */
  private static final List<Integer> LARGE_SIZES = List.of(24 * MIB, 32 * MIB + 1);

  private static final byte[] NOISE = noise(LARGE_SIZES.get(1), 1);

  /** Always the same, so that two versions of a file can have one size and one time. */
  private static final long LONG_AGO_MILLIS = 1_000_000_000_000L;

  private final Scenario scenario;
  private final Subtree tree;
  private final Subtree other;
  private final String side;

  /** The other tree lends its names, so that the two often meet. */
  RandomEdits(Scenario scenario, String side, Subtree tree, Subtree other) {
    this.scenario = scenario;
    this.side = side;
    this.tree = tree;
    this.other = other;
  }

  void addSmall(int files) throws IOException {
    for (int i = 0; i < files; i++) {
      write(name(), scenario.pick(SMALL_SIZES));
    }
  }

  /** Returns its name. */
  String addLarge() throws IOException {
    String name = name();
    write(name, LARGE_SIZES.get(scenario.oneIn(3) ? 1 : 0));
    return name;
  }

  void edit(int times) throws IOException {
    for (int i = 0; i < times; i++) {
      List<String> files = tree.fileNames();
      if (files.isEmpty()) {
        addSmall(1);
      } else {
        edit(scenario.pick(files), files);
      }
    }
  }

  private void edit(String file, List<String> files) throws IOException {
    switch (scenario.below(10)) {
      case 0, 1, 2 -> rewrite(file);
      case 3 -> delete(file);
      case 4 -> delete(Names.parent(file).isEmpty() ? file : Names.parent(file));
      case 5 -> write(file + "/" + scenario.pick(COMPONENTS), 1);
      case 6 ->
          write(Names.parent(file).isEmpty() ? file : Names.withoutSlash(Names.parent(file)), 1);
      case 7 -> makeDirectory(name() + "/");
      case 8 -> renameOver(file, scenario.pick(files));
      default -> addSmall(1);
    }
  }

  void rewriteAny() throws IOException {
    List<String> files = tree.fileNames();
    if (!files.isEmpty()) {
      rewrite(scenario.pick(files));
    }
  }

  /** At the same size. */
  void rewrite(String file) throws IOException {
    if (!tree.stamp(file).isEmpty()) {
      write(file, tree.bytes(file).length);
    }
  }

  private String name() {
    List<String> lent = other.fileNames();
    if (!lent.isEmpty() && scenario.oneIn(3)) {
      return scenario.pick(lent);
    }
    List<String> path = new ArrayList<>();
    for (int depth = scenario.below(3); depth >= 0; depth--) {
      path.add(scenario.pick(COMPONENTS));
    }
    return String.join("/", path);
  }

  private void write(String name, int size) throws IOException {
    char letter = (char) ('A' + scenario.below(3));
    boolean backDated = scenario.oneIn(2);
    log("write %s, %d of %c%s".formatted(name, size, letter, backDated ? ", back-dated" : ""));
    tree.makeRoomFor(name);
    tree.put(name, content(size, letter));
    if (backDated) {
      tree.setModified(name, LONG_AGO_MILLIS);
    }
  }

  /** Every part differs between two letters, so that a blend equals neither. */
  private static byte[] content(int size, char letter) {
    byte[] bytes = Arrays.copyOf(NOISE, size);
    for (int offset = 0; offset < size; offset += MIB) {
      Arrays.fill(bytes, offset, Math.min(size, offset + 16), (byte) letter);
    }
    return bytes;
  }

  private void delete(String name) throws IOException {
    log("delete " + name);
    tree.delete(name);
  }

  private void makeDirectory(String name) throws IOException {
    log("make " + name);
    tree.makeRoomFor(name);
    tree.site.makeDirectory(Subtree.ROOT + name);
  }

  private void renameOver(String from, String to) throws IOException {
    if (!from.equals(to)) {
      log("rename " + from + " over " + to);
      tree.rename(from, to);
    }
  }

  private void log(String event) {
    scenario.log("  " + side + ": " + event);
  }
}
