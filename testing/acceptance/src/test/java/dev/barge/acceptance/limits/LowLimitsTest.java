package dev.barge.acceptance.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.acceptance.stores.CommandContract;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.LimitedLauncher;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Low limits on open files and threads. {@link CommandContract} tries each further store. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class LowLimitsTest extends SiteFixture {
  private LimitedLauncher limited() {
    return new LimitedLauncher(barge(), scratch);
  }

  @ParameterizedTest
  @CsvSource({"LOCAL, HDFS, 128, 5000", "HDFS, MINIO, 5000, 60", "MINIO, LOCAL, 128, 60"})
  void everyCommandEndsWell(Site.Type from, Site.Type to, int files, int threads)
      throws IOException {
    Site source = site(from).with("t/d/", serialNames("f", 150));
    source.put("t/large", CommandContract.LARGE);
    Site target = site(to).with("t/stale");
    var tree = source.tree("t/");
    LimitedLauncher barge = limited().to(files, threads);

    assertCounts(barge.run(command("mirror", source.uri("t"), target.uri("t"))), 151, 0, 0);
    barge.run(command("verify", "--read", source.uri("t"), target.uri("t"))).exits(0);
    assertThat(barge.run(command("ls", "-R", target.uri("t"))).exits(0).out()).contains("f0149");
    barge.run(command("cp", "--compact", "1KiB", source.uri("t"), target.uri("m"))).exits(0);
    assertDeleted(barge.run(command("mv", source.uri("t"), target.uri("t"))).exits(0), 151);

    assertThat(target.tree("t/")).isEqualTo(tree);
  }

  @Test
  void twoJobsShareOneUsersThreads() throws IOException {
    LimitedLauncher barge = limited().to(5000, 90);
    assumeTrue(barge.changesUser(), "only root can become another user");
    Site source = local().with("", serialNames("f", 200));
    Site target = hdfs();
    barge.run("--version").exits(0);

    List<Barge.Started> jobs =
        List.of(
            barge.start(command("cp", source.uri(""), target.uri("a"))),
            barge.start(command("cp", source.uri(""), target.uri("b"))));

    jobs.forEach(job -> assertCounts(job.await(), 200, 0, 0));
    assertThat(target.tree("a/")).isEqualTo(source.tree("")).isEqualTo(target.tree("b/"));
  }

  @ParameterizedTest
  @CsvSource({
    "40, 5000, open files",
    "90, 5000, open files",
    "5000, 5, threads",
    "5000, 30, threads"
  })
  void aLimitTooLowToRunIsRefused(int files, int threads, String what) throws IOException {
    LimitedLauncher barge = limited().to(files, threads);
    assumeTrue(barge.changesUser() || what.equals("open files"), "only root can become another");
    Site site = local().with("s/f");

    Run run = barge.run("cp", site.uri("s"), site.uri("t")).exits(2);

    assertThat(run.err()).contains("the limit on " + what, "too low to run", "ulimit");
    assertThat(site.leaves("")).containsExactly("s/f");
  }

  @Test
  void aUserWithNoNameAndNoHomeKeepsState() throws IOException {
    Path temporary = Files.createDirectory(scratch.resolve("tmp"));
    LimitedLauncher barge =
        new LimitedLauncher(
            barge().with("HOME", "").with("BARGE_OPTS", "-Djava.io.tmpdir=" + temporary), scratch);
    assumeTrue(barge.changesUser(), "only root can become another user");
    Site site = local().with("s/f");

    barge.run(command("cp", site.uri("s"), site.uri("t"))).exits(0);
    barge.run(command("cp", "--only-failed", site.uri("s"), site.uri("t"))).exits(0);

    assertThat(temporary).isDirectoryContaining("glob:**/barge-state-[0-9]*");
    assertThat(scratch.resolve("?")).doesNotExist();
  }
}
