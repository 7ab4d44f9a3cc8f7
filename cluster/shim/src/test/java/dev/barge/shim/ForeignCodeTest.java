package dev.barge.shim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code that someone else could have put in its place is not run. */
class ForeignCodeTest {
  @TempDir Path scratch;

  /** Stands for an object store. */
  private static final class Bucket extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("bucket:///");
    }
  }

  @Test
  void anArchiveInAStoreWithoutOwnersIsComparedEachTime() throws IOException {
    File archive = Files.writeString(scratch.resolve("archive"), "code").toFile();
    var staging = new org.apache.hadoop.fs.Path(scratch + "/staging");
    try (Bucket bucket = new Bucket()) {
      bucket.initialize(bucket.getUri(), new Configuration(false));
      URI staged = StagedArchive.in(bucket, staging, archive);
      assertThat(StagedArchive.in(bucket, staging, archive)).isEqualTo(staged);

      Files.writeString(Path.of(staged.getPath()), "evil");
      assertThatThrownBy(() -> StagedArchive.in(bucket, staging, archive))
          .hasMessageContaining("is not the workers' code");

      Files.writeString(archive.toPath(), "made anew");
      assertThat(Path.of(StagedArchive.in(bucket, staging, archive).getPath()))
          .hasContent("made anew");
    }
  }

  @Test
  void anotherUsersJavaIsPassedOver() throws IOException {
    assumeTrue(Files.getAttribute(scratch, "unix:uid").equals(0), "Only root can give files away");
    for (String home : List.of("own", "home", "bin", "java")) {
      Files.createFile(Files.createDirectories(scratch.resolve(home + "/bin")).resolve("java"));
    }
    for (String foreign : List.of("home", "bin/bin", "java/bin/java")) {
      Files.setAttribute(scratch.resolve(foreign), "unix:uid", 12345);
    }
    Files.createSymbolicLink(scratch.resolve("link"), scratch.resolve("home"));

    assertThat(JavaHomes.trustedIn(scratch.toFile()))
        .containsExactly(scratch.resolve("own").toFile());
  }
}
