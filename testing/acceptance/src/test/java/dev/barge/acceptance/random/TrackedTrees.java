package dev.barge.acceptance.random;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;

import dev.barge.acceptance.support.Subtree;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A few trees whose every content is unique, and so can be followed wherever it goes. */
final class TrackedTrees {
  /** Just enough to go in parts to any store. */
  static final int LARGE_BYTES = 16 * MIB + 1;

  /** Beside each tree. */
  static final String BACKUPS = "old/";

  private static final byte[] NOISE = noise(LARGE_BYTES, 1);

  final List<Subtree> trees;
  private final List<Integer> sizes = new ArrayList<>();

  /** By stamp. A read of a rotten block would tell the NameNode, and take long. */
  private final Map<String, Content> inHdfs = new HashMap<>();

  /** A name in one of the trees. */
  record Place(int tree, String name) {
    boolean isBackup() {
      return name.startsWith("../");
    }

    @Override
    public String toString() {
      return (char) ('A' + tree) + "/" + name;
    }
  }

  /** What a file holds: the content with this number, or what rot has left of it. */
  record Content(int number, boolean sound) {
    @Override
    public String toString() {
      return "#" + number + (sound ? "" : " (rotten)");
    }
  }

  TrackedTrees(List<Subtree> trees) {
    this.trees = trees;
  }

  Subtree treeOf(Place place) {
    return trees.get(place.tree());
  }

  synchronized Content newContent(int size) {
    sizes.add(size);
    return new Content(sizes.size() - 1, true);
  }

  void put(Place place, Content content) throws IOException {
    treeOf(place).put(place.name(), bytes(content.number()));
  }

  /** Every part has the number, so that a blend equals no content. */
  private synchronized byte[] bytes(int number) {
    byte[] bytes = Arrays.copyOf(NOISE, sizes.get(number));
    for (int offset = 0; offset + Integer.BYTES < bytes.length; offset += MIB) {
      ByteBuffer.wrap(bytes).putInt(offset, number);
    }
    return bytes;
  }

  synchronized void rot(Place place) throws IOException {
    Content content = at(place);
    treeOf(place).rot(place.name());
    inHdfs.replace(treeOf(place).stamp(place.name()), new Content(content.number(), false));
  }

  /** Fails if the file holds what nobody wrote. */
  synchronized Content at(Place place) throws IOException {
    Subtree tree = treeOf(place);
    String name = place.isBackup() ? place.name().substring(3) : Subtree.ROOT + place.name();
    String stamp = tree.stampInSite(name);
    if (stamp.isEmpty() || inHdfs.containsKey(stamp)) {
      return inHdfs.get(stamp);
    }
    Content content = identify(place, tree.site.bytes(name));
    if (tree.site instanceof HdfsSite) {
      inHdfs.put(stamp, content);
    }
    return content;
  }

  private Content identify(Place place, byte[] found) {
    int number = found.length < Integer.BYTES ? -1 : ByteBuffer.wrap(found).getInt();
    if (number >= 0 && number < sizes.size()) {
      byte[] written = bytes(number);
      if (Arrays.equals(found, written)) {
        return new Content(number, true);
      }
      written[written.length - 1] ^= 1;
      if (Arrays.equals(found, written)) {
        return new Content(number, false);
      }
    }
    throw new AssertionError(place + " holds what nobody wrote: " + Site.describe(found));
  }

  /** The files of the trees and their backups. Work files keep nothing safe, and do not count. */
  Map<Place, Content> files() throws IOException {
    Map<Place, Content> files = new LinkedHashMap<>();
    for (int tree = 0; tree < trees.size(); tree++) {
      for (String name : trees.get(tree).everything()) {
        if (!name.endsWith("/") && !name.contains(".barge-")) {
          boolean inTree = name.startsWith(Subtree.ROOT);
          Place place =
              new Place(tree, inTree ? name.substring(Subtree.ROOT.length()) : "../" + name);
          files.put(place, at(place));
        }
      }
    }
    return files;
  }
}
