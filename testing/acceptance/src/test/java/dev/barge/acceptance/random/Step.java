package dev.barge.acceptance.random;

import dev.barge.acceptance.random.JobSpec.Verb;
import dev.barge.acceptance.random.TrackedTrees.Content;
import dev.barge.acceptance.random.TrackedTrees.Place;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One job or two at once, and all that others did to the trees meanwhile. */
final class Step {
  record File(Place place, Content content) {}

  final Map<Place, Content> before;
  final List<JobSpec> specs = new ArrayList<>();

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

  Step(Map<Place, Content> before) {
    this.before = before;
  }

  boolean isCalm() {
    return !troubled && specs.size() == 1 && touched.isEmpty();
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
      specs.stream()
          .filter(spec -> spec.reads(file.place()))
          .forEach(spec -> places.add(spec.target(file.place())));
    }
    return places;
  }

  /** What may have been there at some time. */
  Set<Content> contentsAt(Place place) {
    Set<Place> origins = new HashSet<>(Set.of(place));
    specs.stream().filter(spec -> spec.writes(place)).forEach(o -> origins.add(o.source(place)));
    Set<Content> contents = new HashSet<>();
    files().stream()
        .filter(f -> origins.contains(f.place()))
        .forEach(f -> contents.add(f.content()));
    return contents;
  }

  /** Whether nothing but this job can have written or deleted the file. */
  boolean isLeftTo(JobSpec spec, Place place) {
    return !touched.contains(place)
        && specs.stream()
            .filter(other -> !other.equals(spec))
            .noneMatch(o -> o.writes(place) || (o.verb() == Verb.MV && o.reads(place)));
  }

  /** Whether the job may have found no file there. */
  boolean mayLack(JobSpec spec, Place place) {
    return !before.containsKey(place)
        || touched.contains(place)
        || specs.stream()
            .filter(other -> !other.equals(spec))
            .anyMatch(
                o ->
                    o.verb() == Verb.MV
                        ? o.reads(place)
                        : o.verb() == Verb.MIRROR && o.writes(place));
  }
}
