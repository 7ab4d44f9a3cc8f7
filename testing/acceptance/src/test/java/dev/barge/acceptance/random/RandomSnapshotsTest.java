package dev.barge.acceptance.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.snapshot.SnapshotFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.store.Names;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After any edits, a run by the changes leaves what a full mirror leaves. */
@Tag("slow")
class RandomSnapshotsTest extends SnapshotFixture {
  private static final int ROUNDS = 5;
  private static final int EDITS_A_ROUND = 12;

  /** Few, so that names are taken again, by files and by directories. */
  private static final List<String> COMPONENTS = List.of("a", "b", "c", "a.b", "tmp");

  private final List<String> done = new ArrayList<>();
  private Random random;

  /** For a longer search: {@code -Dbarge.seeds=200}. */
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("barge.seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTargetEqualsAFullMirrors(long seed) throws IOException {
    random = new Random(seed);
    target = site(List.of(Site.Type.FAKE, Site.Type.LOCAL, Site.Type.HDFS).get((int) (seed % 3)));
    String filter = seed % 2 == 0 ? "--exclude=tmp" : "--exclude=nothing";
    source.with("keep", "../out/");
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < EDITS_A_ROUND; i++) {
        edit();
      }
      done.add("run");

      Run run = snap("mirror", filter).exits(0);
      mirror(filter, source.uri(), target.uri("full")).exits(0);

      assertThat(target.tree("t/")).as("after %s", done).isEqualTo(target.tree("full/"));
      assertThat(run.err()).as("after %s", done).contains(round == 0 ? FULL : NARROWED);
    }
    verify(filter, source.uri(), target.uri("t")).exits(0);
  }

  private void edit() throws IOException {
    List<String> all = new ArrayList<>(source.site.names());
    all.removeAll(List.of("src/", "out/", "src/keep"));
    int kind = all.isEmpty() ? 0 : random.nextInt(10);
    String chosen = kind < 3 ? "" : pick(all);
    String old = "../" + Names.withoutSlash(chosen);
    String fresh = freshName(all);
    boolean free = !source.files.exists(source.path(fresh));
    if (kind < 3 && (free || source.files.getFileStatus(source.path(fresh)).isFile())) {
      source.put(fresh, "version " + done.size());
      done.add("put " + fresh);
    } else if (kind == 3 && free) {
      source.with(fresh + "/");
      done.add("mkdir " + fresh);
    } else if (kind == 4 && !chosen.endsWith("/")) {
      source.append(old, "+");
      done.add("append " + old);
    } else if (kind == 5) {
      source.delete(old);
      done.add("delete " + old);
    } else if (kind > 5 && free && !fresh.startsWith(old + "/")) {
      source.rename(old, fresh);
      done.add("rename " + old + " " + fresh);
    }
  }

  /** In a directory that exists, or in a new one, and now and then outside the source. */
  private String freshName(List<String> all) {
    List<String> directories = new ArrayList<>(List.of("src/", "src/", "src/", "out/"));
    all.stream().filter(name -> name.endsWith("/")).forEach(directories::add);
    String name = pick(directories) + pick(COMPONENTS);
    boolean deeper = random.nextBoolean() && !all.contains(name);
    return "../" + name + (deeper ? "/" + pick(COMPONENTS) : "");
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
