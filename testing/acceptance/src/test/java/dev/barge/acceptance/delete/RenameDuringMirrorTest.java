package dev.barge.acceptance.delete;

import static dev.barge.testkit.objectstore.Operation.LIST_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The source changes when its listing has passed {@code a/}, and has not reached {@code z/}. */
@Tag("slow")
class RenameDuringMirrorTest extends SiteFixture {
  private Site source;
  private Site target;

  private void fill(Site.Type type, String option) throws IOException {
    source = site(type).with("a/first", "z/last", "z/staging/p1");
    for (String directory : serialNames("m", 90)) {
      source.with(directory + "/f");
    }
    target = type == Site.Type.FAKE ? local() : bucket();
    run(option).exits(0);
    fake().pageSize(10);
  }

  private Run run(String option) {
    return mirror(option, source.uri(""), target.uri(""));
  }

  /** The side that is a bucket holds the other back, until its third page lets it be split. */
  private void midway(Fault.Callback change) {
    AtomicInteger pages = new AtomicInteger();
    fake()
        .faults()
        .on(LIST_OBJECTS)
        .where(
            request ->
                !(request.parameter("continuation-token") + request.parameter("start-after"))
                        .isEmpty()
                    && pages.incrementAndGet() == 2)
        .inject(Fault.before(change));
  }

  private void rename(String from, String to) throws IOException {
    if (source instanceof LocalSite disk) {
      Files.move(disk.path(from), disk.path(to), StandardCopyOption.ATOMIC_MOVE);
    } else if (source instanceof HdfsSite hdfs) {
      Servers.hdfs()
          .fileSystem()
          .rename(
              new Path(hdfs.absolute(from)), new Path(hdfs.absolute(to)), Options.Rename.OVERWRITE);
    } else {
      for (String name : source.names()) {
        if (name.startsWith(from) && !name.endsWith("/")) {
          source.put(to + name.substring(from.length()), source.bytes(name));
          remove(name);
        }
      }
    }
  }

  private void remove(String name) throws IOException {
    if (source instanceof LocalSite disk) {
      Files.delete(disk.path(name));
    } else if (source instanceof HdfsSite hdfs) {
      Servers.hdfs().fileSystem().delete(new Path(hdfs.absolute(name)), false);
    } else {
      fake().delete(((FakeSite) source).bucket, name);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LOCAL,z/staging,a/done,--skip-trash",
    "HDFS,z/staging,a/done,--skip-trash",
    "FAKE,z/staging,a/done,--skip-trash",
    "LOCAL,z/staging/p1,a/other,--skip-trash",
    "HDFS,z/staging/p1,a/first,--skip-trash",
    "FAKE,z/staging/p1,a/first,--max-delete=unlimited",
    "FAKE,z/staging/p1,a/other,--codec=gzip"
  })
  void aRenameCostsNoCopy(Site.Type type, String from, String to, String option)
      throws IOException {
    fill(type, option);
    midway(request -> rename(from, to));

    Run run = run(option);

    assertThat(target.leaves("z/staging/")).singleElement().asString().startsWith("p1");
    assertThat(run.exits(1).err()).contains("renamed during the run to " + source.uri(to));
    assertDeleted(run(option).exits(0), 1);
    assertThat(target.leaves("a/")).hasSameSizeAs(source.leaves("a/"));
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aRenamedFileThatHasNoCopyYetIsNotPassedOverInSilence(Site.Type type) throws IOException {
    fill(type, "--skip-trash");
    source.with("a/second", "z/new/p2");
    midway(request -> rename("z/new", "a/new"));

    assertThat(run("--skip-trash").exits(1).err()).contains(source.uri("a/new/p2"));

    assertCounts(run("--skip-trash"), 1, 94, 0);
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void norIsOneThatWasListedUnderBothNames(Site.Type type) throws IOException {
    fill(type, "--skip-trash");
    midway(request -> rename("a/first", "z/first"));

    assertThat(run("--skip-trash").exits(1).err()).contains(source.uri("z/first"));

    assertDeleted(run("--skip-trash").exits(0), 1);
  }

  @ParameterizedTest
  @MethodSource("fileSystems")
  void aFileThatIsDeletedOnceItWasListedIsNoRename(Site.Type type) throws IOException {
    fill(type, "--skip-trash");
    source.with("z/first");
    midway(request -> remove("a/first"));

    assertCounts(run("--skip-trash").exits(0), 1, 93, 0);
  }

  @ParameterizedTest
  @MethodSource("stores")
  void norDoesItWithNoLedger(Site.Type type) throws IOException {
    fill(type, "--state-dir=" + scratch.resolve("lost"));
    midway(request -> rename("z/staging/p1", "a/other"));

    assertDeleted(run("--skip-trash").exits(1), 0);

    run("--only-failed").exits(0);
    assertThat(target.tree("a/")).isEqualTo(source.tree("a/"));
    assertThat(target.leaves("z/")).doesNotContain("staging/p1");
  }

  @ParameterizedTest
  @MethodSource("stores")
  void newFilesHoldNoDeletionUp(Site.Type type) throws IOException {
    fill(type, "--skip-trash");
    midway(
        request -> {
          source.put("a/p1", "Z/STAGING/P1");
          remove("z/staging/p1");
        });

    assertDeleted(run("--skip-trash").exits(0), 1);
  }

  @Test
  void norDoesItCostAnInputOfAMergedFile() throws IOException {
    source = bucket().with("a/first.txt", "z/staging/p1.txt", "z/staging/p2.txt");
    source.with("m/", serialNames("f", 90));
    target = local();
    run("--compact=1MiB").exits(0);
    var before = target.tree("z/");
    assertThat(before.keySet()).noneMatch(name -> name.endsWith("p1.txt"));
    fake().pageSize(10);
    midway(request -> rename("z/staging", "a/done"));

    assertDeleted(run("--compact=1MiB").exits(1), 0);

    assertThat(target.tree("z/")).isEqualTo(before);
    assertDeleted(run("--compact=1MiB").exits(0), 2);
  }

  @Test
  void lookAlikesThatKeepArrivingHoldADeletionUpOnlyOnce() throws IOException {
    fill(Site.Type.FAKE, "--skip-trash");
    remove("z/staging/p1");
    midway(request -> source.put("a/1", "z/staging/p1"));
    assertDeleted(run("--skip-trash").exits(1), 0);

    midway(request -> source.put("a/2", "z/staging/p1"));
    assertDeleted(run("--skip-trash").exits(0), 1);
    assertThat(source.leaves("a/")).contains("2");
  }
}
