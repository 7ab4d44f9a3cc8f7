package dev.barge.acceptance.stores.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Attribute;
import dev.barge.store.Attributes;
import dev.barge.store.Delegating;
import dev.barge.store.Location;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

/** Who Barge is to a cluster without Kerberos, and what the doctor shows of it. */
class HadoopLoginTest extends SiteFixture {
  /** Logs in by itself, and has the doctor tell who Barge is: unasked, and with a name. */
  static final class Host {
    private Host() {}

    public static void main(String[] arguments) {
      UserGroupInformation.setLoginUser(UserGroupInformation.createRemoteUser("etl"));
      Barge barge = new Barge(Path.of(arguments[0]));
      System.out.println(barge.run("doctor", arguments[1]).out());
      System.out.println(barge.with("HADOOP_USER_NAME", "guest").run("doctor", arguments[1]).out());
    }
  }

  @Test
  void aProgramLendsItsLoginUnlessAUserIsNamed() throws IOException {
    Process host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Host.class.getName(),
                scratch.toString(),
                hdfs().uri(""))
            .redirectErrorStream(true)
            .start();

    assertThat(new String(host.getInputStream().readAllBytes(), UTF_8))
        .containsSubsequence("as etl, by simple", "as guest, by simple");
  }

  @Test
  void aWorkerActsUnderItsClientsName() throws IOException {
    HdfsSite hdfs = hdfs();
    org.apache.hadoop.fs.Path root = new org.apache.hadoop.fs.Path(hdfs.absolute(""));
    Servers.hdfs().fileSystem().setOwner(root, "etl", null);
    for (Site site : List.of(hdfs, AliasSite.web(hdfs))) {
      Location location = Location.parse(site.uri("f"), new Secrets());
      Settings client = named("etl");
      Settings worker = named("container");
      try (Store store = Providers.of(location, client).open(location, client)) {
        worker.accept(store.as(Delegating.class).delegate().orElseThrow());
      }
      try (Store store = Providers.of(location, worker).open(location, worker)) {
        String path = store.resolve(location.path());
        store.write(
            new NewFile(path, 0, Attributes.of(null), "0".repeat(16), false), Payload.EMPTY);
        assertThat(store.stat(path).listed().get(Attribute.OWNER)).isEqualTo("etl");
      }
    }
  }

  private static Settings named(String user) {
    return new Settings(Map.of(), Map.of(), Map.of("HADOOP_USER_NAME", user), new Secrets());
  }

  @Test
  void theDoctorShowsWhereTheDecidingSettingsAreFrom() throws IOException {
    String nameNode = Servers.hdfs().uri().getAuthority();
    String site =
        HadoopConfDir.write(
            scratch,
            Map.of(
                "fs.defaultFS", "hdfs://ns",
                "dfs.ha.namenodes.ns", "a",
                "dfs.namenode.rpc-address.ns.a", nameNode,
                "barge.kerberos.principal", "etl",
                "barge.kerberos.keytab", "etl.keytab"));

    Run run =
        barge()
            .with("HADOOP_CONF_DIR", site)
            .run(
                "doctor",
                "-Dhadoop.security.authentication=simple",
                "hdfs://" + hdfs().absolute(""));

    assertThat(run.exits(0).out())
        .contains("hadoop.security.authentication = simple, from the command line")
        .containsPattern("fs.defaultFS = hdfs://ns, from .*core-site.xml")
        .containsPattern("rpc-address.ns.a = " + nameNode + ", from .*core-site.xml")
        .containsPattern("barge.kerberos.principal = etl, from .*core-site.xml")
        .containsPattern("barge.kerberos.keytab = .*, from .*core-site.xml");
  }
}
