package dev.barge.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallFileTest {
  @Test
  void aKeyMayComeThroughAPipe(@TempDir Path scratch) throws Exception {
    String pipe = scratch.resolve("pipe").toString();
    assertThat(new ProcessBuilder("mkfifo", pipe).start().waitFor()).isZero();
    Process writer = new ProcessBuilder("sh", "-c", "printf key >\"$0\"", pipe).start();
    try {
      assertThat(SmallFile.text(pipe, "a key")).isEqualTo("key");
    } finally {
      writer.destroy();
    }
  }
}
