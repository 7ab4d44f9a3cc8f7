package dev.barge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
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

  @Test
  void slf4jSaysNothingOfItsOwnStart() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dslf4j.provider=" + Overtaken.class.getName(),
                "-cp",
                System.getProperty("java.class.path"),
                Overtaken.class.getName())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("later")
        .doesNotContain("replayed", "early");
    assertThat(process.waitFor()).isZero();
  }
}
