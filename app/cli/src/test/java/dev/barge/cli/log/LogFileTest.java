package dev.barge.cli.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;

class LogFileTest {
  private static final String LINE = "\\d{4}-\\d\\d-\\d\\dT[\\d:.]{12}Z [A-Z]+ \\[\\d+] .*";

  @TempDir Path directory;
  private final Secrets secrets = new Secrets();
  private final List<String> notices = new ArrayList<>();
  private final ILoggerFactory loggers = new Logging().getLoggerFactory();
  private final Logger core = loggers.getLogger("dev.barge.core.Pass");

  private List<String> logged(String level, Runnable events) throws IOException {
    Path file = directory.resolve("log");
    try (LogFile unused = LogFile.open(file, level, secrets, notices::add)) {
      events.run();
    }
    core.error("after the end");
    return Files.readAllLines(file);
  }

  @ParameterizedTest
  @CsvSource({
    "error, own-error library-error",
    "warn, own-error own-warn library-error library-warn",
    ", own-error own-warn own-info library-error library-warn",
    "DEBUG, own-error own-warn own-info own-debug library-error library-warn"
  })
  void theLevelChoosesEventsAndLibrariesOnlyEverWarn(String level, String kept) throws IOException {
    List<String> lines =
        logged(
            level,
            () -> {
              logAtEachLevel(core, "own");
              logAtEachLevel(loggers.getLogger("software.amazon.awssdk.request"), "library");
              loggers.getLogger(Logging.NOISY).warn("noise");
            });

    assertThat(lines)
        .allMatch(line -> line.matches(LINE))
        .map(line -> line.substring(line.lastIndexOf(' ') + 1))
        .containsExactly(kept.split(" "));
  }

  private static void logAtEachLevel(Logger logger, String who) {
    logger.error("{}-error", who);
    logger.warn("{}-warn", who);
    logger.atInfo().log("{}-info", who);
    logger.debug("{}-debug", who);
    logger.trace("{}-trace", who);
  }

  @Test
  void aNameAddsNoLineAndNoSecretIsKept() throws IOException {
    secrets.add("top\nsecret");
    String name = "a\n2027-01-01T00:00:00.000Z INFO [1] forged\r\u001b[2J top\nsecret";

    List<String> lines = logged("info", () -> core.warn("failed {}", name, new IOException(name)));

    assertThat(lines.get(0))
        .matches(LINE)
        .endsWith("failed a\\n2027-01-01T00:00:00.000Z INFO [1] forged\\r\\x1b[2J ***");
    assertThat(lines.subList(1, lines.size())).isNotEmpty().allMatch(line -> line.startsWith("  "));
    assertThat(String.join("", lines)).doesNotContain("secret", "\u001b");
  }

  @Test
  void aForeseenFailureHasItsTraceOnlyForDebugging() throws IOException {
    Runnable failure = () -> core.warn("failed", StoreException.vanished("/a"));

    assertThat(logged("info", failure)).hasSize(1);
    assertThat(logged("debug", failure)).anyMatch(line -> line.contains("StoreException: /a"));
  }

  @Test
  void threadsKeepTheirLinesWholeEvenIfInterrupted() throws IOException {
    List<String> lines =
        logged(
            "info",
            () ->
                IntStream.range(0, 2000)
                    .parallel()
                    .forEach(
                        i -> {
                          Thread.currentThread().interrupt();
                          core.info("file {}", i);
                          Thread.interrupted();
                        }));

    assertThat(lines).hasSize(2000).allMatch(line -> line.matches(LINE + "file \\d+"));
  }

  @Test
  void aFullDiskCostsOneNotice() throws IOException {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.isWritable(full));

    try (LogFile unused = LogFile.open(full, null, secrets, notices::add)) {
      core.info("one");
      core.info("two");
    }

    assertThat(notices).singleElement().asString().contains("log cannot be written");
  }
}
