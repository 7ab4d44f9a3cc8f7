package dev.barge.acceptance.delete;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrashTest extends SiteFixture {
  private static final String ENABLED = "-Dfs.trash.interval=60";

  private HdfsSite home;
  private HdfsSite site;

  @BeforeEach
  void makeSites() throws IOException {
    home = hdfs();
    site = hdfs();
  }

  @Test
  void aMoveLeavesTheTrashThatItFills() throws IOException {
    String user = System.getProperty("user.name") + "/";
    home.with(user + "a");
    Site target = local();

    mv(ENABLED, homes(), home.uri(user), target.uri("")).exits(0);
    Run again = mv(ENABLED, homes(), home.uri(user), target.uri("")).exits(0);

    assertThat(again.err()).contains(".Trash/ is not moved");
    assertThat(target.names()).containsOnly("a");
    assertThat(home.tree(trash()).values()).containsOnly(user + "a");
  }

  @Test
  void aMirrorKeepsEveryFileOfOneNameInTheTrash() throws IOException {
    String source = local().with("a").uri("");
    for (List<String> file :
        List.of(List.of("x", "first"), List.of("x", "second"), List.of("x/y", "third"))) {
      site.put(file.get(0), file.get(1));
      assertDeleted(mirror(ENABLED, homes(), source, site.uri("")).exits(0), 1);
    }
    assertThat(site.names()).containsOnly("a");
    assertThat(home.tree("").values()).containsExactlyInAnyOrder("first", "second", "third");
    assertThat(home.tree("")).containsEntry(trash() + "Current" + site.absolute("x"), "first");
    assertThat(home.mode(trash())).isEqualTo("700");
  }

  @Test
  void aMoveUsesTheTrashOnlyWhereItIsEnabledAndWanted() throws IOException {
    site.with("trashed", "skipped", "disabled");
    String target = local().uri("");
    mv(ENABLED, homes(), site.uri("trashed"), target).exits(0);
    mv(ENABLED, homes(), "--skip-trash", site.uri("skipped"), target).exits(0);
    mv(homes(), site.uri("disabled"), target).exits(0);
    assertThat(site.names()).isEmpty();
    assertThat(home.tree("").values()).containsExactly("trashed");
  }

  @Test
  void aFileThatTheTrashCannotTakeStays() throws IOException {
    site.with("a");
    home.put(System.getProperty("user.name"), "in the way");
    assertThat(mv(ENABLED, homes(), site.uri(""), local().uri("")).exits(1).err())
        .contains("--skip-trash");
    assertThat(site.names()).containsOnly("a");
  }

  private String homes() {
    return "-Ddfs.user.home.dir.prefix=" + home.absolute("");
  }

  private static String trash() {
    return System.getProperty("user.name") + "/.Trash/";
  }
}
