package dev.barge.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoticesTest {
  private static final List<Notices.Credit> BARE =
      List.of(new Notices.Credit("bare", "BSD-2-Clause", "Copyright Bare"));

  @TempDir Path scratch;

  private Path jar(Map<String, String> files) throws IOException {
    Path jar = Files.createTempFile(scratch, "", ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        out.putNextEntry(new ZipEntry(file.getKey()));
        out.write(file.getValue().getBytes(UTF_8));
      }
    }
    return jar;
  }

  @Test
  void eachTextIsPassedOnOnceWithWhoseItIs() throws IOException {
    Notices notices = new Notices("", BARE);
    notices.add("a", "1", jar(Map.of("META-INF/LICENSE", "Terms", "META-INF/NOTICE.txt", "By A")));
    notices.add("b", "2", jar(Map.of("LICENSE.txt", "Terms\r\n")));
    notices.add("bare", "3", jar(Map.of()));

    assertThat(notices.text())
        .containsOnlyOnce("Terms")
        .containsPattern("a 1\nb 2\n=+\n\nTerms")
        .containsPattern("a 1\n=+\n\nBy A")
        .containsPattern("bare 3\n=+\n\nCopyright Bare\n\nRedistribution");
  }

  @Test
  void aJarWithNoLicenceFailsTheBuild() throws IOException {
    Path jar = jar(Map.of("NOTICE", "By A", "a/License.class", "code", "licenses/", ""));

    assertThatThrownBy(() -> new Notices("", BARE).add("a", "1", jar))
        .hasMessageContaining("a 1 holds no licence");
  }

  @Test
  void soDoesACreditForAJarThatIsGone() {
    assertThatThrownBy(new Notices("", BARE)::text).hasMessageContaining("bare is not shipped");
  }
}
