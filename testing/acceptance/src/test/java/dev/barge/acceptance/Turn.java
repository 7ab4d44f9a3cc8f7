package dev.barge.acceptance;

import dev.barge.acceptance.Estate.Content;
import dev.barge.acceptance.Estate.Place;
import dev.barge.acceptance.Order.Verb;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One job or two at once, and all that others did to the trees meanwhile. */
final class Turn {
  record File(Place place, Content content) {}

  final Map<Place, Content> before;
  final List<Order> orders = new ArrayList<>();

  /** What the outside writer wrote. */
  final Set<File> written = new LinkedHashSet<>();

  /** Those of them that came after the first job had listed their names. */
  final Set<File> late = new HashSet<>();

  /** What it destroyed itself, so that no job answers for it. */
  final Set<File> destroyed = new HashSet<>();

  final Set<Place> touched = new HashSet<>();

  /** Whether a fault, a cancel or a kill was aimed at the job. */
  boolean troubled;

  /** Whether the second job began and ended while the first was going. */
  boolean nested;

  Turn(Map<Place, Content> before) {
    this.before = before;
  }

  boolean isCalm() {
    return !troubled && orders.size() == 1 && touched.isEmpty();
  }

  /** All that was there at first, or that the outside writer added. */
  Set<File> files() {
    Set<File> files = new LinkedHashSet<>();
    before.forEach((place, content) -> files.add(new File(place, content)));
    files.addAll(written);
    return files;
  }

  /** Where a file may have been at some time. */
  Set<Place> places() {
    Set<Place> places = new LinkedHashSet<>();
    for (File file : files()) {
      places.add(file.place());
      orders.stream()
          .filter(order -> order.reads(file.place()))
          .forEach(order -> places.add(order.target(file.place())));
    }
    return places;
  }

  /** What may have been there at some time. */
  Set<Content> contentsAt(Place place) {
    Set<Place> origins = new HashSet<>(Set.of(place));
    orders.stream().filter(order -> order.writes(place)).forEach(o -> origins.add(o.source(place)));
    Set<Content> contents = new HashSet<>();
    files().stream()
        .filter(f -> origins.contains(f.place()))
        .forEach(f -> contents.add(f.content()));
    return contents;
  }

  /** Whether nothing but this job can have written or deleted the file. */
  boolean isLeftTo(Order order, Place place) {
    return !touched.contains(place)
        && orders.stream()
            .filter(other -> !other.equals(order))
            .noneMatch(o -> o.writes(place) || (o.verb() == Verb.MV && o.reads(place)));
  }

  /** Whether the job may have found no file there. */
  boolean mayLack(Order order, Place place) {
    return !before.containsKey(place)
        || touched.contains(place)
        || orders.stream()
            .filter(other -> !other.equals(order))
            .anyMatch(
                o ->
                    o.verb() == Verb.MV
                        ? o.reads(place)
                        : o.verb() == Verb.MIRROR && o.writes(place));
  }
}
