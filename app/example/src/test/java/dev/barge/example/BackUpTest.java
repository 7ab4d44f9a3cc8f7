package dev.barge.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackUpTest {
  @TempDir Path scratch;

  @Test
  void copiesOnceAndVerifiesEachTime() throws IOException {
    Files.createDirectories(scratch.resolve("src/_temporary"));
    Files.writeString(scratch.resolve("src/_temporary/half"), "x");
    Files.writeString(scratch.resolve("src/part-0"), "rows");

    assertThat(run()).endsWith("copied part-0", "1 copied, 0 skipped", "matched part-0");
    assertThat(run()).containsExactly("skipped part-0", "0 copied, 1 skipped", "matched part-0");
    assertThat(scratch.resolve("dst/part-0")).hasContent("rows");
    assertThat(scratch.resolve("dst/_temporary")).doesNotExist();
  }

  private List<String> run() throws IOException {
    PrintStream original = System.out;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      BackUp.main(
          Stream.of("src", "dst", "manifest.jsonl", "state")
              .map(name -> scratch.resolve(name).toString())
              .toArray(String[]::new));
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8).lines().toList();
  }
}
