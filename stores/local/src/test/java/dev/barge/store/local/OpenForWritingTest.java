package dev.barge.store.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.DiskAccess;
import dev.barge.store.Entry;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes hold the files. What other kernels show comes from a made-up /proc. */
@EnabledOnOs(OS.LINUX)
class OpenForWritingTest {
  @TempDir private Path directory;
  private final LocalStore store = new LocalStore(Path.of("/"));
  private final List<Process> children = new ArrayList<>();

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'>>', true", "'<>', true", "'<', false",
    "READ_WRITE, true", "READ_ONLY, false", "PRIVATE, false"
  })
  void onlyAWriterCountsAndOnlyWhileItLives(String how, boolean writes) throws Exception {
    Path file = file("a log é");
    assertThat(isBeingWritten(file)).isFalse();

    hold(how, file);
    assertThat(isBeingWritten(file)).isEqualTo(writes);
    assertThat(isBeingWritten(file("other"))).isFalse();

    endChildren();
    assertThat(isBeingWritten(file)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {">>", "READ_WRITE"})
  void theFileCountsUnderAnyNameAndItsOldNameDoesNot(String how) throws Exception {
    Path first = file("log");
    hold(how, first);

    Path renamed = Files.move(first, directory.resolve("log.1"));
    Path linked = Files.createLink(directory.resolve("link"), renamed);
    assertThat(isBeingWritten(renamed)).isTrue();
    assertThat(isBeingWritten(file("log"))).isFalse();

    Files.delete(renamed);
    assertThat(isBeingWritten(linked)).isTrue();
  }

  @Test
  void thisProcessCountsToo() throws IOException {
    Path file = file("f");
    try (FileChannel unused = FileChannel.open(file, StandardOpenOption.APPEND)) {
      assertThat(isBeingWritten(file)).isTrue();
    }
    assertThat(isBeingWritten(file)).isFalse();
  }

  @Test
  void aMappingIsFoundThoughBtrfsShowsAnotherDeviceOrOverlayfsAnotherInode() throws IOException {
    Path file = file("f");
    Path link = Files.createLink(directory.resolve("link"), file);

    assertThat(isMapped(file, "00:fff " + inode(file) + "   " + link)).isTrue();
    assertThat(isMapped(file, "00:fff " + inode(file) + "   " + file + "2 (deleted)")).isTrue();
    assertThat(isMapped(file, "00:fff 1   " + file)).isTrue();
  }

  @Test
  void theSameInodeNumberOnAnotherDeviceIsAnotherFile() throws IOException {
    Path file = file("f");

    assertThat(isMapped(file, "00:01 " + inode(file) + "   /memfd:x (deleted)")).isFalse();
    assertThat(isMapped(file, "00:01 " + inode(file) + " ")).isFalse();
  }

  @Test
  void aDescriptorIsFoundWhereItsInfoHasNoInode() throws IOException {
    Path file = file("f");
    Path process = process("");
    Files.createSymbolicLink(Files.createDirectory(process.resolve("fd")).resolve("3"), file);
    Files.writeString(
        Files.createDirectory(process.resolve("fdinfo")).resolve("3"),
        "pos:\t0\nflags:\t0100001\nmnt_id:\t25\n");

    OpenForWriting writers = OpenForWriting.scan(process.getParent().toString());

    assertThat(writers.include(entry(file))).isTrue();
    assertThat(writers.include(entry(file("other")))).isFalse();
  }

  private boolean isMapped(Path file, String mapping) throws IOException {
    Path process = process("7f00-7f10 rw-s 00000000 " + mapping + "\n");
    return OpenForWriting.scan(process.getParent().toString()).include(entry(file));
  }

  private Path process(String maps) throws IOException {
    Path process = Files.createDirectory(Files.createTempDirectory(directory, "proc").resolve("7"));
    Files.writeString(process.resolve("maps"), maps);
    Path view = Path.of(process + "/root" + directory);
    Files.createDirectories(view.getParent());
    Files.createSymbolicLink(view, directory);
    return process;
  }

  private static Object inode(Path file) throws IOException {
    return Files.getAttribute(file, "unix:ino");
  }

  private Path file(String name) throws IOException {
    return Files.writeString(directory.resolve(name), "text");
  }

  private Entry entry(Path file) throws IOException {
    return store.stat(store.resolve(file.toString()));
  }

  private boolean isBeingWritten(Path file) throws IOException {
    return store.as(DiskAccess.class).isBeingWritten(entry(file), System.nanoTime());
  }

  /** {@code how} is a shell's redirection, or a mode of mapping. */
  private void hold(String how, Path file) throws Exception {
    String classes =
        Path.of(Mapper.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    String java = System.getProperty("java.home") + "/bin/java";
    Process child =
        new ProcessBuilder(
                Character.isLetter(how.charAt(0))
                    ? List.of(java, "-cp", classes, Mapper.class.getName(), how, file.toString())
                    : List.of("sh", "-c", "exec 7" + how + "\"$0\"; echo; read x", file.toString()))
            .start();
    children.add(child);
    assertThat(child.getInputStream().read()).isEqualTo('\n');
  }

  /** Keeps a file mapped, with no descriptor, until its input ends. */
  static final class Mapper {
    private Mapper() {}

    public static void main(String[] arguments) throws Exception {
      MapMode mode = (MapMode) MapMode.class.getField(arguments[0]).get(null);
      Path file = Path.of(arguments[1]);
      MappedByteBuffer mapped;
      try (FileChannel channel =
          FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
        mapped = channel.map(mode, 0, 1);
      }
      try {
        System.out.println();
        System.in.readAllBytes();
      } finally {
        Reference.reachabilityFence(mapped);
      }
    }
  }
}
