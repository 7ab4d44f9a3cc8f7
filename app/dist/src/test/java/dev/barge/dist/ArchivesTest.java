package dev.barge.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchivesTest {
  @Test
  void everyDirectoryHasItsModeWhateverTheUmask(@TempDir Path scratch) throws IOException {
    Path archive = scratch.resolve("tar.gz");
    Path file = Files.writeString(scratch.resolve("file"), "text");
    Archives.tarGz(archive, "top", new TreeMap<>(Map.of("a/b/c", file)));

    List<String> entries = new ArrayList<>();
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        entries.add("%o %s".formatted(entry.getMode() & 0777, entry.getName()));
      }
    }
    assertThat(entries).containsExactly("755 top/", "755 top/a/", "755 top/a/b/", "644 top/a/b/c");
  }
}
