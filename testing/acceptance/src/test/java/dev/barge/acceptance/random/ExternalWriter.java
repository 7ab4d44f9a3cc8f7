package dev.barge.acceptance.random;

import dev.barge.acceptance.random.Step.File;
import dev.barge.acceptance.random.TrackedTrees.Content;
import dev.barge.acceptance.random.TrackedTrees.Place;
import dev.barge.testkit.store.LocalSite;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Whatever changes the trees of an {@link TrackedTrees} and is not Barge. */
record ExternalWriter(Scenario scenario, TrackedTrees tracked, StateModel model) {
  /** Few, so that they are used again and again. In the order of a listing. */
  static final List<String> NAMES = List.of("a", "b", "d/a", "d/b", "d/e/a", "f");

  /** Mostly one, so that sizes tell nothing. */
  private static final List<Integer> SIZES = List.of(8, 8, 8, 8, 9, 70_000);

  private static final int WRITES_TO_A_LARGE_ONE = 150;

  void writeNew(Place place) throws IOException {
    write(place, newContent());
  }

  private Content newContent() {
    return tracked.newContent(
        scenario.oneIn(WRITES_TO_A_LARGE_ONE) ? TrackedTrees.LARGE_BYTES : scenario.pick(SIZES));
  }

  void write(Place place, Content content) throws IOException {
    scenario.log("  write %s to %s".formatted(content, place));
    tracked.put(place, content);
    model.changed(place);
  }

  private void delete(Place place) throws IOException {
    scenario.log("  delete " + place);
    tracked.treeOf(place).delete(place.name());
    model.changed(place);
  }

  /** Copies what is sound, as another tool would. */
  void copyTree(int from, int to) throws IOException {
    for (Map.Entry<Place, Content> file : tracked.files().entrySet()) {
      Place place = file.getKey();
      if (place.tree() == from && !place.isBackup() && file.getValue().sound()) {
        write(new Place(to, place.name()), file.getValue());
      }
    }
  }

  /** One edit while no job runs. */
  void edit(int tree) throws IOException {
    Place place = new Place(tree, scenario.pick(NAMES));
    Place other = new Place(tree, scenario.pick(NAMES));
    Content there = tracked.at(place);
    Content twin = tracked.at(new Place(scenario.below(tracked.trees.size()), place.name()));
    if (there == null && twin != null && twin.sound() && scenario.oneIn(2)) {
      write(place, twin);
      return;
    }
    int choice = there == null ? 0 : scenario.below(6);
    if (choice == 1 || choice == 2) {
      delete(place);
      model.deleted(place);
    }
    if (choice == 3 && there.sound() && !other.equals(place)) {
      scenario.log("  rename %s over %s".formatted(place, other));
      tracked.treeOf(place).rename(place.name(), other.name());
      List.of(place, other).forEach(model::changed);
      List.of(place, other).forEach(model::deleted);
    } else if (choice != 1) {
      writeNew(place);
    }
  }

  /** Rots one file of a store that keeps checksums, if the tree has any. */
  boolean rot(int tree) throws IOException {
    List<Place> sound =
        tracked.files().entrySet().stream()
            .filter(file -> file.getValue().sound())
            .map(Map.Entry::getKey)
            .filter(place -> place.tree() == tree && !place.isBackup())
            .toList();
    if (sound.isEmpty() || tracked.trees.get(tree).site instanceof LocalSite) {
      return false;
    }
    Place place = scenario.pick(sound);
    scenario.log("  rot " + place);
    tracked.rot(place);
    model.changed(place);
    return true;
  }

  /**
   * Writes or deletes a file under a running job.
   *
   * @param listed whether the job is known to have listed the name
   */
  void interfere(Step step, Place place, boolean listed) throws IOException {
    Content old = tracked.at(place);
    step.touched.add(place);
    if (old != null) {
      // Where a move has already taken this content from, it was right to.
      for (int tree = 0; tree < tracked.trees.size(); tree++) {
        Place twin = new Place(tree, place.name());
        if (twin.equals(place) || !old.equals(tracked.at(twin))) {
          step.destroyed.add(new File(twin, old));
        }
      }
    }
    if (old != null && scenario.oneIn(4)) {
      delete(place);
      return;
    }
    File file = new File(place, newContent());
    step.written.add(file);
    if (listed) {
      step.late.add(file);
    }
    write(place, file.content());
  }
}
