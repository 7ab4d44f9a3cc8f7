package dev.barge.acceptance.preserve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.SiteFixture;
import dev.barge.store.Entry;
import dev.barge.testkit.site.AliasSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.MeteredStore;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy has no ACL, so its mode must keep out whomever the source's ACL does. */
class DenyingAclTest extends SiteFixture {
  private static final Map<String, String> DENIALS =
      Map.of("user", "user:bob:---", "group", "group:temps:---", "own", "group::---,user:al:r--");

  @ParameterizedTest
  @ValueSource(strings = {"hdfs", "viewfs", "webhdfs"})
  void aFileThatAllButSomeMayReadArrivesPrivate(String scheme) throws IOException {
    HdfsSite hdfs = hdfs();
    for (Map.Entry<String, String> denial : DENIALS.entrySet()) {
      hdfs.with(denial.getKey());
      grant(hdfs, denial.getKey(), denial.getValue());
    }
    hdfs.with("granting").put("large", Site.noise(17 << 20));
    grant(hdfs, "large", "user:bob:---");
    grant(hdfs, "granting", "user:al:rw-");
    LocalSite target = local();

    cp(adopt(AliasSite.by(scheme, hdfs)).uri(""), target.uri("")).exits(0);

    for (String name : target.names()) {
      assertThat(target.mode(name)).as(name).isEqualTo(name.equals("granting") ? "644" : "600");
    }
    assertThat(target.names()).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "d/", "d/f"})
  void aDenialOnTheWayToAFileArrivesEvenAfterItsCopy(String denied) throws IOException {
    HdfsSite hdfs = hdfs();
    hdfs.with("d/f");
    LocalSite earlier = local();
    LocalSite later = local();
    cp(hdfs.uri(""), earlier.uri("t")).exits(0);
    grant(hdfs, denied, "user:bob:---");

    cp(hdfs.uri(""), earlier.uri("t")).exits(0);
    cp(hdfs.uri(""), later.uri("t")).exits(0);

    assertThat(earlier.mode("t/d/f")).isEqualTo("600");
    assertThat(later.mode("t/" + denied)).endsWith("00");
  }

  @Test
  void onlyAnEntryWithAnAclThatAllMayUseCostsACall() throws IOException {
    HdfsSite hdfs = hdfs();
    hdfs.with("plain", "private", "d/");
    grant(hdfs, "private", "user:al:r--,other::---");
    grant(hdfs, "d", "user:bob:---");
    String root = hdfs.absolute("").substring(1);

    try (MeteredStore metered = new MeteredStore(hdfs.uri(""), Map.of())) {
      for (Entry entry : metered.store.children(root).nextPage()) {
        long before = metered.requests.get();
        int mode = metered.store.details(entry).attributes().access().modeInAnyGroup();

        assertThat(metered.requests.get() - before).isEqualTo(entry.isDirectory() ? 1 : 0);
        assertThat(mode & 0077).isEqualTo(entry.path().endsWith("plain") ? 0044 : 0);
      }
    }
  }

  private static void grant(HdfsSite hdfs, String name, String entries) throws IOException {
    Servers.hdfs()
        .fileSystem()
        .modifyAclEntries(new Path(hdfs.absolute(name)), AclEntry.parseAclSpec(entries, true));
  }
}
