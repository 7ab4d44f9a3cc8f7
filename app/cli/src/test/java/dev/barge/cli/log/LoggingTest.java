package dev.barge.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Secrets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.slf4j.simple.SimpleServiceProvider;

class LoggingTest {
  /** Logs while SLF4J starts, as a job's other side does when both open their stores at once. */
  public static final class Overtaken extends SimpleServiceProvider {
    @Override
    public void initialize() {
      LoggerFactory.getLogger("library").debug("early");
      super.initialize();
    }

    public static void main(String[] arguments) {
      Logging.configure(/* verbose= */ true);
      LoggerFactory.getLogger("library").warn("later");
    }
  }

  /** Logs as a verbose command does. */
  public static final class Verbose {
    public static void main(String[] arguments) throws Exception {
      Logging.configure(/* verbose= */ true);
      try (LogFile unused =
          LogFile.open(Path.of(arguments[0]), null, new Secrets(), notice -> {})) {
        LoggerFactory.getLogger("dev.barge.core.Pass").warn("own");
        LoggerFactory.getLogger("library").warn("foreign");
      }
    }
  }

  @Test
  void theFileGetsBargesEventsAndTheTerminalOnlyLibraries(@TempDir Path directory)
      throws Exception {
    Path log = directory.resolve("log");

    assertThat(outputOf(Verbose.class.getName(), log.toString()))
        .isEqualToIgnoringNewLines("[main] WARN library - foreign");
    assertThat(log).content().contains("dev.barge.core.Pass: own", "library: foreign");
  }

  @Test
  void slf4jSaysNothingOfItsOwnStart() throws Exception {
    assertThat(outputOf("-Dslf4j.provider=" + Overtaken.class.getName(), Overtaken.class.getName()))
        .contains("later")
        .doesNotContain("replayed", "early");
  }

  private static String outputOf(String... arguments) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder = new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"));
    builder.command().addAll(List.of(arguments));
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    return output;
  }
}
