package dev.barge.acceptance.random;

import dev.barge.acceptance.random.JobSpec.Option;
import dev.barge.acceptance.random.JobSpec.Pair;
import dev.barge.acceptance.random.JobSpec.Verb;
import dev.barge.acceptance.random.TrackedTrees.Content;
import dev.barge.acceptance.random.TrackedTrees.Place;
import dev.barge.testkit.store.FileSite;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What each machine's jobs have done, as the trees showed it. Barge's state is never read. Where a
 * run was disturbed, a fact that allows a loss is taken to hold, and one that forbids it is not.
 */
final class StateModel {
  private record Row(Pair pair, Place copy) {}

  private record Copy(Row row, Content content) {}

  private record Moved(int machine, Place copy, Content content) {}

  private final TrackedTrees tracked;

  /** Copies that a pair may have made, of sources that have not been deleted since. */
  private final Set<Copy> ofLivingSources = new HashSet<>();

  private final Map<Row, Content> verified = new HashMap<>();
  private final Set<Moved> moved = new HashSet<>();

  /** Every job whose state may still be there. */
  private final Set<JobSpec> specs = new HashSet<>();

  StateModel(TrackedTrees tracked) {
    this.tracked = tracked;
  }

  boolean mayBeEarlierCopy(JobSpec spec, Place copy, Content content) {
    return ofLivingSources.contains(new Copy(new Row(spec.pair(), copy), content));
  }

  boolean wasChangedSinceVerified(JobSpec spec, Place copy, Content content) {
    Content known = verified.get(new Row(spec.pair(), copy));
    return known != null && known.number() != content.number();
  }

  boolean isAsVerified(JobSpec spec, Place copy, Content content) {
    return content.equals(verified.get(new Row(spec.pair(), copy)));
  }

  /** The file stops counting as moved once a copy or mirror has found it in its own source. */
  private void foundInSource(JobSpec spec, Place copy, Content content) {
    moved.remove(new Moved(spec.machine(), copy, new Content(content.number(), true)));
  }

  boolean wasMoved(JobSpec spec, Place copy, Content content) {
    return moved.contains(new Moved(spec.machine(), copy, content));
  }

  boolean mayHaveMoved(JobSpec spec, Place copy) {
    return specs.stream()
        .anyMatch(
            old -> old.machine() == spec.machine() && old.verb() == Verb.MV && old.writes(copy));
  }

  boolean isNewPair(JobSpec spec) {
    return specs.stream().noneMatch(old -> old.pair().equals(spec.pair()));
  }

  /** In a bucket, a key that is deleted and put again between two runs looks edited. */
  void deleted(Place file) {
    if (tracked.treeOf(file).site instanceof FileSite) {
      ofLivingSources.removeIf(
          copy -> file.equals(new Place(copy.row().pair().from(), copy.row().copy().name())));
    }
  }

  void changed(Place file) {
    moved.removeIf(copy -> copy.copy().equals(file));
  }

  /** What was moved is also noted beside the ledgers. */
  void ledgersDamaged(int machine) {
    verified.keySet().removeIf(row -> row.pair().machine() == machine);
  }

  void stateLost(int machine) {
    ledgersDamaged(machine);
    ofLivingSources.removeIf(copy -> copy.row().pair().machine() == machine);
    moved.removeIf(copy -> copy.machine() == machine);
    specs.removeIf(spec -> spec.machine() == machine);
  }

  void add(Step step, Map<Place, Content> after) {
    moved.removeIf(copy -> !copy.content().equals(after.get(copy.copy())));
    for (JobSpec spec : step.specs) {
      specs.add(spec);
      verified
          .keySet()
          .removeIf(
              row ->
                  row.pair().equals(spec.pair())
                      && !(step.isCalm() && step.before.containsKey(row.copy())));
      if (step.isCalm()) {
        ofLivingSources.removeIf(
            copy ->
                copy.row().pair().equals(spec.pair())
                    && !step.before.containsKey(spec.source(copy.row().copy())));
      }
      step.places().stream().filter(spec::reads).forEach(file -> add(step, spec, file, after));
    }
    step.places().stream().filter(file -> !after.containsKey(file)).forEach(this::deleted);
  }

  private void add(Step step, JobSpec spec, Place source, Map<Place, Content> after) {
    Row row = new Row(spec.pair(), spec.target(source));
    Content original = step.before.get(source);
    boolean arrived =
        original != null && original.sound() && original.equals(after.get(row.copy()));
    if (arrived || !step.isCalm() || !original.sound()) {
      for (Content content : step.contentsAt(source)) {
        ofLivingSources.add(new Copy(row, new Content(content.number(), true)));
      }
    }
    if (spec.verb() != Verb.MV) {
      step.contentsAt(source).forEach(content -> foundInSource(spec, row.copy(), content));
    }
    boolean examined = spec.option() != Option.NO_CLOBBER || !step.before.containsKey(row.copy());
    if (arrived && examined && step.isCalm()) {
      verified.put(row, original);
    } else if (original != null && !original.sound()) {
      verified.remove(row);
    }
    if (arrived
        && spec.verb() == Verb.MV
        && !after.containsKey(source)
        && step.isLeftTo(spec, source)
        && step.isLeftTo(spec, row.copy())) {
      moved.add(new Moved(spec.machine(), row.copy(), original));
      ofLivingSources.removeIf(copy -> copy.row().equals(row));
    }
  }
}
