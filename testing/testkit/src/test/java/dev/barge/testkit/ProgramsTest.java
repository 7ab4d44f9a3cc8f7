package dev.barge.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class ProgramsTest {
  @TempDir Path checkout;

  @Test
  void searchesThePathThenTheCheckout() throws IOException {
    Files.createDirectory(checkout.resolve(".mvn"));
    Path onPath = program("bin/both");
    program(".tools/bin/both");
    Path inTools = program(".tools/bin/tool");
    Files.createFile(checkout.resolve("bin/tool"));
    Programs programs =
        new Programs(Map.of("PATH", onPath.getParent().toString()), checkout.resolve("module"));

    assertThat(programs.search("both")).contains(onPath);
    assertThat(programs.search("tool")).contains(inTools);
    assertThat(programs.search("missing")).isEmpty();
  }

  @Test
  void missingProgramSkipsExceptInCi() {
    assertThatThrownBy(() -> new Programs(Map.of(), checkout).searchOrSkip("missing"))
        .isInstanceOf(TestAbortedException.class);
    assertThatThrownBy(() -> new Programs(Map.of("CI", "true"), checkout).searchOrSkip("missing"))
        .isInstanceOf(AssertionError.class);
  }

  private Path program(String name) throws IOException {
    Path file = checkout.resolve(name);
    Files.createDirectories(file.getParent());
    assertThat(Files.createFile(file).toFile().setExecutable(true)).isTrue();
    return file;
  }
}
