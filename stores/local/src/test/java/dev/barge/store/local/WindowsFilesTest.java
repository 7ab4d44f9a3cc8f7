package dev.barge.store.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.barge.store.Entry;
import dev.barge.store.Precondition;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a file system in memory that has Windows' paths, ignores case and has no modes. */
class WindowsFilesTest {
  @AutoClose private final FileSystem disk = Jimfs.newFileSystem(Configuration.windows());

  @ParameterizedTest
  @CsvSource({"C:\\, C:", "C:\\a b\\c, C:/a b/c", "\\\\server\\share\\a, \\\\server\\share/a"})
  void aDriveOrShareIsThePathsFirstComponent(String typed, String path) {
    assertThat(WindowsFiles.path(disk.getPath(typed))).isEqualTo(path);
    assertThat(disk.getPath(WindowsFiles.uri(path))).isEqualTo(disk.getPath(typed));
    assertThat(WindowsFiles.nameProblem("", path)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"..\\x", "12:30", "D:", "a*", "a\nb", "end.", "end /f", "d/nul", "COM1.txt"})
  void aNameThatWouldMeanSomethingElseIsRefused(String name) {
    assertThat(WindowsFiles.nameProblem("C:/target/", name)).startsWith("on Windows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "console.log", ".hidden", " é/dt=1/[x]", "COM10"})
  void othersAreNot(String name) {
    assertThat(WindowsFiles.nameProblem("C:/target/", name)).isNull();
  }

  @Test
  void aFileToDeleteCountsAsHavingOneName() throws IOException {
    assertThat(LocalFiles.isHardLinked(Files.createFile(disk.getPath("C:\\f")))).isFalse();
  }

  @Test
  void anEditWithinAMillisecondChangesTheVersion() throws IOException {
    Path file = Files.writeString(disk.getPath("C:\\f"), "AAAA");
    Files.setLastModifiedTime(file, FileTime.from(5_000_100, TimeUnit.NANOSECONDS));
    Entry before = WindowsFiles.entry("C:/f", file);
    Files.setLastModifiedTime(file, FileTime.from(5_000_200, TimeUnit.NANOSECONDS));

    assertThat(WindowsFiles.entry("C:/f", file).version()).isNotEqualTo(before.version());
    assertThat(LocalFiles.changedMillis(before)).isEqualTo(5);
  }

  @Test
  void aCopyWithItsSourcesTimeHasAnotherVersion() throws IOException {
    Path source = Files.writeString(disk.getPath("C:\\source"), "AAAA");
    Path copy = Files.writeString(disk.getPath("C:\\copy"), "AAAA");
    Files.setAttribute(source, "creationTime", FileTime.fromMillis(1000));
    Files.setLastModifiedTime(copy, Files.getLastModifiedTime(source));

    assertThat(WindowsFiles.entry("C:/copy", copy).version())
        .isNotEqualTo(WindowsFiles.entry("C:/source", source).version());
  }

  @Test
  void aDirectoryIsKnownUnderAnotherSpellingAndALinkIsNotFollowed() throws IOException {
    Path directory = Files.createDirectory(disk.getPath("C:\\Data"));
    Path link = Files.createSymbolicLink(disk.getPath("C:\\link"), directory);

    assertThat(WindowsFiles.entry("C:/DATA", disk.getPath("C:\\DATA")).version())
        .isEqualTo(WindowsFiles.entry("C:/Data", directory).version())
        .isNotEmpty();
    assertThat(WindowsFiles.entry("C:/link", link).kind()).isEqualTo(Entry.Kind.UNUSABLE);
    assertThat(WindowsFiles.entry("C:/none", disk.getPath("C:\\none"))).isNull();
  }

  @Test
  void aFileReplacesItsOwnNameButNotOneInAnotherCase() throws IOException {
    Path file = disk.getPath("C:\\readme");
    Path work = disk.getPath("C:\\draft");
    publish(Files.writeString(work, "first"), file, Precondition.NONE);
    publish(Files.writeString(work, "second"), file, Precondition.NONE);
    Files.writeString(work, "other");

    assertThatThrownBy(() -> publish(work, disk.getPath("C:\\README"), Precondition.NONE))
        .hasMessageContaining("the same as C:\\readme");
    assertThat(Files.readString(file)).isEqualTo("second");
  }

  @Test
  void aNameThatMustBeFreeIsNotTakenFromAnotherFile() throws IOException {
    Path file = disk.getPath("C:\\f");
    Path work = disk.getPath("C:\\draft");
    publish(Files.writeString(work, "first"), file, Precondition.ABSENT);

    assertThatThrownBy(() -> publish(Files.writeString(work, "second"), file, Precondition.ABSENT))
        .hasMessageContaining("is not replaced");
    assertThat(Files.readString(file)).isEqualTo("first");
  }

  @Test
  void aFileThatWasCreatedAtAnotherTimeIsAnother() throws IOException {
    Path file = Files.writeString(disk.getPath("C:\\f"), "AAAA");
    String earlier = WindowsFiles.entry("C:/f", file).version();

    Files.writeString(file, "edited");
    assertThat(WindowsFiles.isSameFile(earlier, WindowsFiles.entry("C:/f", file))).isTrue();
    Files.setAttribute(file, "creationTime", FileTime.fromMillis(1000));
    assertThat(WindowsFiles.isSameFile(earlier, WindowsFiles.entry("C:/f", file))).isFalse();
  }

  private static void publish(Path work, Path target, Precondition precondition)
      throws IOException {
    WindowsFiles.publish(work, target, precondition, new LocalRenames());
  }
}
