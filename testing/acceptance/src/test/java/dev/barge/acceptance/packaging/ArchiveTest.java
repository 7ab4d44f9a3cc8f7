package dev.barge.acceptance.packaging;

import static dev.barge.acceptance.support.Noise.noise;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.FakeS3Fixture;
import dev.barge.acceptance.support.HdfsDirectory;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.UnpackedArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The archives, as their users install them. */
@Tag("slow")
class ArchiveTest extends FakeS3Fixture {
  private void assertCopiesFromHdfs(UnpackedArchive installed) throws IOException {
    HdfsDirectory hdfs = HdfsDirectory.create();
    hdfs.write("é/small", noise(SMALL, 1));
    hdfs.write("é/large", noise(LARGE, 2));
    barge.with("LANG", "C").with("BARGE_OPTS", "-Xlog:class+load:file=classes");

    List<String> copy = List.of("cp", hdfs.uri("é"), "s3://data/ü");
    Run run = barge.start(installed.linked("bin/barge"), copy).await().exits(0);

    assertThat(run.out()).isEmpty();
    assertThat(run.err().lines()).allMatch(line -> line.matches(QuietLibrariesTest.OWN_LINE));
    assertSameBytes(s3.bytes(BUCKET, "ü/small"), noise(SMALL, 1));
    assertSameBytes(s3.bytes(BUCKET, "ü/large"), noise(LARGE, 2));
    assertThat(Files.readString(scratch.resolve("classes")))
        .contains("DFSClient source: shared objects file");
  }

  @Test
  void thePlainOneCopiesAndHasItsDocuments() throws IOException {
    try (UnpackedArchive installed = UnpackedArchive.plain(scratch)) {
      assertCopiesFromHdfs(installed);

      Run legacy = barge.start(installed.linked("legacy/s3-dist-cp"), List.of("--help")).await();
      assertThat(legacy.exits(0).out()).contains("--srcPattern");
      Path home = installed.home();
      assertThat(completions(home, "barge mi")).containsExactly("mirror");
      assertThat(completions(home, "barge cp --dry")).containsExactly("--dry-run");
      assertThat(Files.readString(home.resolve("share/man/man1/barge.1")))
          .contains(".SS mirror", "\\-\\-dry\\-run")
          .doesNotContain(".SS worker");
      assertThat(Files.readString(home.resolve("THIRD-PARTY-NOTICES.txt")))
          .contains("Apache Hadoop", "Luben Karavelov");
      for (String name : List.of("LICENSE", "barge-cluster.jar", "docs/install.md")) {
        assertThat(home.resolve(name)).isNotEmptyFile();
      }
      assertThat(home.resolve("runtime")).doesNotExist();
    }
  }

  private List<String> completions(Path home, String typed) {
    String script =
        """
        source "$0"
        COMP_LINE=$1 COMP_WORDS=($1) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_barge
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    String file = home.resolve("share/bash-completion/completions/barge").toString();
    Run run = barge.start(List.of("bash", "-c", script), List.of(file, typed)).await();
    return run.exits(0).out().lines().toList();
  }

  @Test
  void theOneWithARuntimeCopiesWhereThereIsOnlyJava8() throws IOException {
    try (UnpackedArchive installed = UnpackedArchive.withRuntime(scratch)) {
      barge.with(UnpackedArchive.onlyJava8());
      assertCopiesFromHdfs(installed);
      assertThat(installed.home().resolve("runtime/legal")).isNotEmptyDirectory();
    }
  }

  @Test
  void theZipHasTheSameFilesAndALauncherWithWindowsLineEnds() throws IOException {
    List<String> list = List.of("tar", "-tzf", UnpackedArchive.archive(".tar.gz").toString());
    List<String> inTar = barge.start(list, List.of()).await().exits(0).out().lines().toList();

    try (ZipFile zip = new ZipFile(UnpackedArchive.archive(".zip").toFile())) {
      assertThat(zip.stream().map(ZipEntry::getName)).containsExactlyElementsOf(inTar);
      assertThat(zip.getInputStream(zip.getEntry(UnpackedArchive.name() + "/bin/barge.cmd")))
          .asString(java.nio.charset.StandardCharsets.US_ASCII)
          .startsWith("@echo off\r\n");
    }
  }
}
