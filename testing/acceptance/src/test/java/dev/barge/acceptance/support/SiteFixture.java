package dev.barge.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.FaultRule;
import dev.barge.testkit.objectstore.Operation;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.Arguments;

/** Gives a test fresh sites, and commands that can reach all of them. */
public abstract class SiteFixture {
  @TempDir protected Path scratch;

  private final Map<String, String> settings = new HashMap<>();
  private FakeS3 fake;

  /** The nine directions, with the fake for S3. */
  static Stream<Arguments> directions() {
    return pairs(Site.Type.LOCAL, Site.Type.HDFS, Site.Type.FAKE);
  }

  static Stream<Arguments> directionsWithMinio() {
    return pairs(Site.Type.values());
  }

  /** Every store once as the source and once as the target. */
  static Stream<Arguments> roundOfStores() {
    return Stream.of(
        Arguments.of(Site.Type.LOCAL, Site.Type.HDFS),
        Arguments.of(Site.Type.HDFS, Site.Type.MINIO),
        Arguments.of(Site.Type.MINIO, Site.Type.FAKE),
        Arguments.of(Site.Type.FAKE, Site.Type.LOCAL));
  }

  static Stream<Arguments> fileSystemDirections() {
    return pairs(Site.Type.LOCAL, Site.Type.HDFS);
  }

  static Stream<Site.Type> fileSystems() {
    return Stream.of(Site.Type.LOCAL, Site.Type.HDFS);
  }

  protected static Stream<Site.Type> stores() {
    return Stream.of(Site.Type.LOCAL, Site.Type.HDFS, Site.Type.FAKE);
  }

  private static Stream<Arguments> pairs(Site.Type... types) {
    return Stream.of(types).flatMap(from -> Stream.of(types).map(to -> Arguments.of(from, to)));
  }

  protected Site site(Site.Type type) throws IOException {
    String name = "site-" + UUID.randomUUID();
    return adopt(
        switch (type) {
          case LOCAL -> new LocalSite(scratch.resolve(name));
          case HDFS -> new HdfsSite(name);
          case MINIO -> new ServerSite(Servers.minio(), name);
          case FAKE -> new FakeSite(fake(), name);
        });
  }

  /** Gives the site's settings to every later command. */
  protected <S extends Site> S adopt(S site) {
    settings.putAll(site.settings());
    return site;
  }

  protected LocalSite local() throws IOException {
    return (LocalSite) site(Site.Type.LOCAL);
  }

  protected HdfsSite hdfs() throws IOException {
    return (HdfsSite) site(Site.Type.HDFS);
  }

  protected FakeSite bucket() throws IOException {
    return (FakeSite) site(Site.Type.FAKE);
  }

  protected FakeS3 fake() {
    if (fake == null) {
      fake = FakeS3.start();
    }
    return fake;
  }

  protected Barge barge() {
    return new Barge(scratch);
  }

  protected Run cp(String... arguments) {
    return barge().run(command("cp", arguments));
  }

  protected Run mirror(String... arguments) {
    return barge().run(command("mirror", arguments));
  }

  protected Run mv(String... arguments) {
    return barge().run(command("mv", arguments));
  }

  protected Run verify(String... arguments) {
    return barge().run(command("verify", arguments));
  }

  protected Run ls(String... arguments) {
    return barge().run(command("ls", arguments));
  }

  /** A command line with the settings of every site so far. A job prints its summary as JSON. */
  protected String[] command(String name, String... arguments) {
    List<String> words = new ArrayList<>(List.of(name));
    if (List.of("cp", "mirror", "mv", "verify").contains(name)) {
      words.add("--json");
    }
    settings.forEach((key, value) -> words.add("-D" + key + "=" + value));
    words.addAll(List.of(arguments));
    return words.toArray(String[]::new);
  }

  /** Runs a command in this JVM with these bytes as its standard input. */
  protected static Run withInput(byte[] bytes, Supplier<Run> command) {
    InputStream own = System.in;
    System.setIn(new ByteArrayInputStream(bytes));
    try {
      return command.get();
    } finally {
      System.setIn(own);
    }
  }

  protected static void assertCounts(Run run, long copied, long skipped, long failed) {
    run.exits(failed == 0 ? 0 : 1);
    assertThat(List.of(run.count("copied"), run.count("skipped"), run.count("failed")))
        .as("copied, skipped and failed, after:%n%s", run.err())
        .containsExactly(copied, skipped, failed);
  }

  /** Names that sort as their numbers do. */
  protected static List<String> serialNames(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + "%04d".formatted(i)).toList();
  }

  /** Makes the fake refuse every upload of this key. */
  protected FaultRule refuseUpload(String key) {
    return fake().faults().on(Operation.PUT_OBJECT).key(key).inject(Fault.accessDenied());
  }

  /** Takes a step of the test while the first upload of this key waits. */
  protected void duringUpload(String key, Fault.Callback step) {
    fake().faults().on(Operation.PUT_OBJECT).key(key).times(1).inject(Fault.before(step));
  }

  protected static void assertDeleted(Run run, long deleted) {
    assertThat(run.count("deleted")).as("deleted, after:%n%s", run.err()).isEqualTo(deleted);
  }

  @AfterEach
  void stopFake() {
    if (fake != null) {
      fake.close();
    }
  }
}
