package dev.barge.acceptance.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Subtree;
import dev.barge.core.job.JobSpec;
import dev.barge.store.Names;
import dev.barge.testkit.site.BucketSite;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Knows from the trees at the start of one run what may be seen during it, and after it. */
final class RunOracle {
  private final JobSpec.Kind kind;
  private final Subtree source;
  private final Subtree target;
  private final TreeView sourceView;
  private final TreeView targetView;
  private final SortedMap<String, String> wanted;
  private final SortedMap<String, String> before;
  private final Set<String> conflicts = ConcurrentHashMap.newKeySet();

  RunOracle(JobSpec.Kind kind, Subtree source, Subtree target) throws IOException {
    this.kind = kind;
    this.source = source;
    this.target = target;
    sourceView = new TreeView(source);
    targetView = new TreeView(target);
    wanted = sourceView.leaves();
    before = targetView.leaves();
  }

  /** The run has refused to replace this file, which must then stay, as must its source. */
  void refused(String name) {
    conflicts.add(name);
  }

  boolean sawConflicts() {
    return !conflicts.isEmpty();
  }

  /** Checks what must hold at every moment. Returns how many files have been written or deleted. */
  int checkNow() throws IOException {
    return checkSources() + checkTargets();
  }

  private int checkSources() throws IOException {
    int deleted = 0;
    for (String name : files(wanted)) {
      Optional<String> found = sourceView.content(name);
      // The copy is looked at second, so a move between the two looks cannot hide the file.
      if (found.isEmpty() && kind == JobSpec.Kind.MOVE) {
        found = targetView.content(name);
        deleted++;
      }
      assertThat(found)
          .as("the source %s, or after a move its copy", name)
          .hasValue(wanted.get(name));
    }
    return deleted;
  }

  private int checkTargets() throws IOException {
    Set<String> names = new HashSet<>(target.fileNames());
    names.addAll(files(before));
    int changed = 0;
    for (String name : names) {
      Optional<String> found = targetView.content(name);
      if (found.equals(Optional.ofNullable(before.get(name)))) {
        continue;
      }
      changed++;
      assertThat(found)
          .as("the target %s, which was %s", name, before.get(name))
          .isEqualTo(Optional.ofNullable(wanted.get(name)));
      assertThat(found.isPresent() || kind == JobSpec.Kind.MIRROR)
          .as("only a mirror may delete the target %s", name)
          .isTrue();
    }
    return changed;
  }

  /** The least that {@link #checkNow} counts once the run has finished. */
  int changesDue() {
    int due = 0;
    for (String name : files(wanted)) {
      if (!isBlocked(name)) {
        due +=
            (wanted.get(name).equals(before.get(name)) ? 0 : 1)
                + (kind == JobSpec.Kind.MOVE ? 1 : 0);
      }
    }
    for (String name : files(before)) {
      due += kind == JobSpec.Kind.MIRROR && !wanted.containsKey(name) ? 1 : 0;
    }
    return due;
  }

  /** Whether a run that nothing disturbs can do all that it is asked. */
  boolean canSucceed() {
    return wanted.keySet().stream().noneMatch(this::isBlocked);
  }

  long filesOnlyInTarget() {
    return kind == JobSpec.Kind.MIRROR
        ? 0
        : files(before).stream().filter(name -> !wanted.containsKey(name)).count();
  }

  /** Checks the trees after a run that did all that it could. */
  void checkFinished() throws IOException {
    assertThat(conflicts)
        .as("conflicts, each of a file that differs, and none in a mirror")
        .allMatch(name -> before.containsKey(name) && !before.get(name).equals(wanted.get(name)))
        .allMatch(name -> kind != JobSpec.Kind.MIRROR);
    Map<String, String> expected = new TreeMap<>(kind == JobSpec.Kind.MIRROR ? Map.of() : before);
    Map<String, String> blocked = new TreeMap<>();
    wanted.forEach((name, content) -> (isBlocked(name) ? blocked : expected).put(name, content));
    assertThat(targetView.leaves())
        .as("the target")
        .isEqualTo(TreeView.withoutFullDirectories(expected));
    if (kind != JobSpec.Kind.MOVE) {
      assertThat(sourceView.leaves()).as("the source").isEqualTo(wanted);
    } else if (blocked.isEmpty()) {
      assertThat(source.names()).as("what the move left").isEmpty();
    } else {
      assertThat(new TreeSet<>(source.fileNames()))
          .as("what the move left")
          .isEqualTo(files(blocked));
    }
  }

  /** Only a mirror puts a file where there is a directory, or the reverse. */
  private boolean isBlocked(String name) {
    if (kind == JobSpec.Kind.MIRROR) {
      return false;
    }
    if (conflicts.contains(name)) {
      return true;
    }
    for (String above = name; !above.isEmpty(); above = Names.parent(above)) {
      String file = above.endsWith("/") ? before.get(Names.withoutSlash(above)) : null;
      // In a bucket, an empty object is one way to mark a directory.
      if (file != null && !(file.isEmpty() && target.site instanceof BucketSite)) {
        return true;
      }
    }
    return before.keySet().stream().anyMatch(other -> other.startsWith(name + "/"));
  }

  private static Set<String> files(Map<String, String> leaves) {
    Set<String> files = new TreeSet<>(leaves.keySet());
    files.removeIf(name -> name.endsWith("/"));
    return files;
  }
}
