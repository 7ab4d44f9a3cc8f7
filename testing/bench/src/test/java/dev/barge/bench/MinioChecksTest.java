package dev.barge.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.S3Site;
import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.testkit.MinioServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

@Tag("slow")
class MinioChecksTest {
  private MinioServer minio;
  private Site site;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    minio = MinioServer.start(dir);
    minio.client().createBucket(request -> request.bucket(S3Site.BUCKET));
    site = new S3Site(minio, minio.client());
  }

  @AfterEach
  void stop() {
    if (minio != null) {
      minio.close();
    }
  }

  @Test
  void everyKindOfWrongResultIsFound() throws Exception {
    Tree actual =
        tree(file("right", 9, 1), file("short", 8, 2), file("other", 9, 0), file(".extra", 0, 0));
    Tree wanted =
        tree(file("right", 9, 1), file("short", 9, 2), file("other", 9, 3), file("lost", 9, 4));
    actual.load();

    assertThat(actual.differences()).isEmpty();
    assertThat(wanted.differences())
        .containsExactly(
            ".extra should not be there",
            "lost is missing",
            "other has other content",
            "short has 8 bytes, not 9");
    assertThat(wanted.damage()).hasSize(3).noneMatch(fault -> fault.startsWith(".extra"));
    actual.remove();
    assertThat(site.list("tree")).isEmpty();
  }

  @Test
  void aFileWrittenAgainWithTheSameBytesIsNoticed() throws Exception {
    Tree tree = tree(file("kept", 9, 1), file("again", 9, 2), file("gone/file", 9, 3));
    tree.load();
    var before = tree.listing();
    assertThat(tree.changesSince(before)).isEmpty();

    tree(file("again", 9, 2), file("new", 9, 4)).load();
    site.remove("tree/gone");

    assertThat(tree.changesSince(before))
        .containsExactly("again was written", "gone/file was removed", "new was written");
  }

  @Test
  void requestsAreCountedExactlyAndAtOnce() throws Exception {
    RequestCounter requests = new RequestCounter(minio);
    long before = requests.total();

    tree(file("a", 1, 1), file("b", 1, 2)).load();
    assertThat(site.list("tree")).hasSize(2);
    assertThatThrownBy(() -> site.open("missing")).isInstanceOf(NoSuchKeyException.class);

    assertThat(requests.total() - before).isEqualTo(4);
  }

  private Tree tree(DataFile... files) {
    return new Tree(site, "tree", List.of(files));
  }

  private static DataFile file(String name, long size, long seed) {
    return new DataFile(name, size, seed);
  }
}
