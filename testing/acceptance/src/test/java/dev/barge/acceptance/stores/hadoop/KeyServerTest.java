package dev.barge.acceptance.stores.hadoop;

import static dev.barge.testkit.site.EncryptionZones.ALICES;
import static dev.barge.testkit.site.EncryptionZones.COMMON;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.FaultProxy;
import dev.barge.testkit.KeyServer;
import dev.barge.testkit.site.EncryptionZones;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Encryption zones whose keys are in Hadoop's KMS. */
@Tag("slow")
class KeyServerTest extends SiteFixture {
  private static final String OWN_KEY_SERVER = "-Ddfs.client.ignore.namenode.default.kms.uri=true";

  private EncryptionZones zones;

  @BeforeEach
  void findZones() throws IOException {
    zones = EncryptionZones.shared();
  }

  @Test
  void plaintextGoesIntoBetweenAndOutOfZones() throws IOException {
    Site source = local().with("a", "d/b");
    source.put("empty", "");
    source.put("large", Site.noise((33 << 20) + 5));

    Site from = source;
    for (Site to : List.of(zones.zone(COMMON), zones.zone(ALICES), zones.plain())) {
      assertCounts(cp(from.uri(""), to.uri("")), 4, 0, 0);
      assertThat(to.tree("")).isEqualTo(source.tree(""));
      assertThat(verify(from.uri(""), to.uri("")).exits(0).count("matched")).isEqualTo(4);
      from = to;
    }
  }

  @Test
  void aUserWithNoRightToTheKeyIsRefusedEvenAfterOneWhoHasIt() throws IOException {
    Site zone = zones.zone(ALICES).with("f");
    Site other = local();
    assertCounts(as("alice", "cp", zone.uri(""), local().uri("")), 1, 0, 0);

    Run out = as("bob", "mv", zone.uri(""), other.uri(""));
    assertThat(other.names()).isEmpty();
    other.put("f", "F");
    Run in = as("bob", "cp", "--overwrite", other.uri(""), zone.uri(""));

    for (Run run : List.of(out, in)) {
      assertCounts(run, 0, 0, 1);
      assertThat(run.err()).contains(zone.uri("f"), "key \"alices\"", "bob", "DECRYPT_EEK");
    }
    assertThat(zone.tree("")).isEqualTo(Map.of("f", "f"));
  }

  @Test
  void theSameHoldsThroughAView() throws IOException {
    String mount = "-Dfs.viewfs.mounttable.t.link./m=" + zones.zone(ALICES).with("f").uri("");

    assertCounts(as("alice", "cp", mount, "viewfs://t/m", local().uri("")), 1, 0, 0);
    assertCounts(as("bob", "cp", mount, "viewfs://t/m", local().uri("")), 0, 0, 1);
  }

  @Test
  void aKeyServerThatIsAwayForAWhileIsWaitedFor() throws IOException {
    Site source = zones.zone(COMMON).with("f");
    Site target = zones.zone(COMMON);
    try (FaultProxy proxy = FaultProxy.start(zones.keyServer().port())) {
      // More than Hadoop's client tries by itself.
      proxy.cutDownload(0, 10);

      Run run = cp(OWN_KEY_SERVER, keyServerAt(proxy.port()), source.uri(""), target.uri(""));

      assertCounts(run, 1, 0, 0);
      assertThat(proxy.faultsInjected()).isEqualTo(10);
    }
    assertThat(target.tree("")).isEqualTo(source.tree(""));
  }

  @Test
  void aKeyServerThatIsDownIsNamedAndHoldsUpOnlyFilesInZones() throws IOException {
    HdfsSite source = zones.plain();
    zones.makeZone(source, "zone", COMMON);
    source.with("open", "zone/f");
    Site target = local();

    Run run =
        mv("-Dbarge.attempts=2", OWN_KEY_SERVER, keyServerAt(1), source.uri(""), target.uri(""));

    assertCounts(run, 1, 0, 1);
    assertThat(run.err())
        .contains(source.uri("zone/f"), "key server", "localhost:1", "Connection refused")
        .doesNotContain("SSL", "DECRYPT_EEK");
    assertThat(source.tree("")).isEqualTo(Map.of("zone/f", "zone/f"));
  }

  private static String keyServerAt(int port) {
    return "-Dhadoop.security.key.provider.path=" + KeyServer.uriAt(port);
  }

  private Run as(String user, String command, String... arguments) {
    return barge().with("HADOOP_USER_NAME", user).run(command(command, arguments));
  }
}
