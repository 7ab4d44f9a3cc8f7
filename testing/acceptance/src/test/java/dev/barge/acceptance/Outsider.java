package dev.barge.acceptance;

import dev.barge.acceptance.Estate.Content;
import dev.barge.acceptance.Estate.Place;
import dev.barge.acceptance.Turn.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Whatever changes the trees of an {@link Estate} and is not Barge. */
record Outsider(Dice dice, Estate estate, History history) {
  /** Few, so that they are used again and again. In the order of a listing. */
  static final List<String> NAMES = List.of("a", "b", "d/a", "d/b", "d/e/a", "f");

  /** Mostly one, so that sizes tell nothing. */
  private static final List<Integer> SIZES = List.of(8, 8, 8, 8, 9, 70_000);

  private static final int WRITES_TO_A_LARGE_ONE = 150;

  void writeNew(Place place) throws IOException {
    write(place, newContent());
  }

  private Content newContent() {
    return estate.newContent(
        dice.oneIn(WRITES_TO_A_LARGE_ONE) ? Estate.LARGE_BYTES : dice.pick(SIZES));
  }

  void write(Place place, Content content) throws IOException {
    dice.tell("  write %s to %s".formatted(content, place));
    estate.put(place, content);
    history.changed(place);
  }

  private void delete(Place place) throws IOException {
    dice.tell("  delete " + place);
    estate.treeOf(place).delete(place.name());
    history.changed(place);
  }

  /** Copies what is sound, as another tool would. */
  void copyTree(int from, int to) throws IOException {
    for (Map.Entry<Place, Content> file : estate.files().entrySet()) {
      Place place = file.getKey();
      if (place.tree() == from && !place.isBackup() && file.getValue().sound()) {
        write(new Place(to, place.name()), file.getValue());
      }
    }
  }

  /** One edit while no job runs. */
  void edit(int tree) throws IOException {
    Place place = new Place(tree, dice.pick(NAMES));
    Place other = new Place(tree, dice.pick(NAMES));
    Content there = estate.at(place);
    Content twin = estate.at(new Place(dice.below(estate.trees.size()), place.name()));
    if (there == null && twin != null && twin.sound() && dice.oneIn(2)) {
      write(place, twin);
      return;
    }
    int choice = there == null ? 0 : dice.below(6);
    if (choice == 1 || choice == 2) {
      delete(place);
      history.deleted(place);
    }
    if (choice == 3 && there.sound() && !other.equals(place)) {
      dice.tell("  rename %s over %s".formatted(place, other));
      estate.treeOf(place).rename(place.name(), other.name());
      List.of(place, other).forEach(history::changed);
      List.of(place, other).forEach(history::deleted);
    } else if (choice != 1) {
      writeNew(place);
    }
  }

  /** Rots one file of a store that keeps checksums, if the tree has any. */
  boolean rot(int tree) throws IOException {
    List<Place> sound =
        estate.files().entrySet().stream()
            .filter(file -> file.getValue().sound())
            .map(Map.Entry::getKey)
            .filter(place -> place.tree() == tree && !place.isBackup())
            .toList();
    if (sound.isEmpty() || estate.trees.get(tree).site instanceof LocalSite) {
      return false;
    }
    Place place = dice.pick(sound);
    dice.tell("  rot " + place);
    estate.rot(place);
    history.changed(place);
    return true;
  }

  /**
   * Writes or deletes a file under a running job.
   *
   * @param listed whether the job is known to have listed the name
   */
  void interfere(Turn turn, Place place, boolean listed) throws IOException {
    Content old = estate.at(place);
    turn.touched.add(place);
    if (old != null) {
      // Where a move has already taken this content from, it was right to.
      for (int tree = 0; tree < estate.trees.size(); tree++) {
        Place twin = new Place(tree, place.name());
        if (twin.equals(place) || !old.equals(estate.at(twin))) {
          turn.destroyed.add(new File(twin, old));
        }
      }
    }
    if (old != null && dice.oneIn(4)) {
      delete(place);
      return;
    }
    File file = new File(place, newContent());
    turn.written.add(file);
    if (listed) {
      turn.late.add(file);
    }
    write(place, file.content());
  }
}
