package dev.barge.acceptance.support;

import static dev.barge.acceptance.support.Noise.MIB;
import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives a test one source and one target, and runs that it can kill halfway. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class PairFixture extends SiteFixture {
  /** With this, a part that has begun shows that the one before it is recorded. */
  public static final String ONE_AT_A_TIME = "-Dbarge.concurrency.max=1";

  /** Four parts on a file system, and seven in a bucket. */
  public static final byte[] LARGE = noise(48 * MIB + 5, 1);

  private static final int LOCAL_PART_BYTES = 16 * MIB;

  protected final Map<String, String> settings = new HashMap<>();
  protected Subtree source;
  protected Subtree target;

  protected final void pair(Site.Type from, Site.Type to) throws IOException {
    source = new Subtree(site(from), fake());
    target = new Subtree(site(to), fake());
    settings.putAll(source.site.settings());
    settings.putAll(target.site.settings());
  }

  /** With another key for the source, the server cannot be asked to do the copying. */
  protected final void separateKeys() {
    if (source.site instanceof FakeSite) {
      fake().accounts().addKey("SOURCEKEY", "source-secret");
      settings.put("fs.s3a.bucket." + source.bucket() + ".access.key", "SOURCEKEY");
      settings.put("fs.s3a.bucket." + source.bucket() + ".secret.key", "source-secret");
    }
  }

  @AfterEach
  final void freeHdfs() throws IOException {
    for (Subtree tree : Arrays.asList(source, target)) {
      if (tree != null && tree.site instanceof HdfsSite) {
        tree.delete("");
      }
    }
  }

  protected final Path state() {
    return scratch.resolve("state");
  }

  @Override
  protected final Barge barge() {
    return super.barge().with("BARGE_STATE_DIR", state().toString());
  }

  protected final String[] line(String command, String... options) {
    List<String> words = new ArrayList<>(List.of(command, "--json"));
    settings.forEach((key, value) -> words.add("-D" + key + "=" + value));
    words.addAll(List.of(options));
    if (!command.equals("jobs")) {
      words.addAll(List.of(source.uri(), target.uri()));
    }
    return words.toArray(String[]::new);
  }

  protected final Run run(String command, String... options) {
    return barge().run(line(command, options));
  }

  /** Leaves a copy of {@link #LARGE}, named f, killed with some of its parts finished. */
  protected final void killedCopy(Site.Type from, Site.Type to) throws Exception {
    pair(from, to);
    separateKeys();
    source.put("f", LARGE);
    killInSecondPart();
  }

  protected final void killInSecondPart() throws Exception {
    kill(() -> partsShown() > 1, "cp", "--bandwidth=24MiB");
    assertThat(target.fileNames()).doesNotContain("f");
  }

  protected final void kill(Callable<Boolean> when, String command, String... options)
      throws Exception {
    String[] all =
        Stream.concat(Stream.of(ONE_AT_A_TIME), Stream.of(options)).toArray(String[]::new);
    barge().start(line(command, all)).killWhen(when);
    fake().awaitNoClients();
    fake().faults().clear();
  }

  /** How many parts of unfinished files can be seen in the target. */
  protected final long partsShown() {
    List<String> work = target.workFiles();
    if (target.site instanceof LocalSite local) {
      return work.stream()
          .mapToLong(name -> local.path(name).toFile().length())
          .map(bytes -> (bytes + LOCAL_PART_BYTES - 1) / LOCAL_PART_BYTES)
          .sum();
    }
    return work.size()
        + target.uploads().stream().mapToLong(upload -> upload.partNumbers().size()).sum();
  }

  protected final void assertNothingLeftOver() {
    assertThat(target.workFiles()).as("work files").isEmpty();
    assertThat(target.locks()).as("locks").isEmpty();
    assertThat(target.uploads()).as("uploads").isEmpty();
  }
}
