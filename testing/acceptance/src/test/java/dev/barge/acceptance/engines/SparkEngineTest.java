package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;

/** Standalone Spark. */
@Tag("slow")
class SparkEngineTest extends ClusterEngineContract {
  @Override
  SparkFramework framework() throws Exception {
    return SparkFramework.shared();
  }

  @Override
  Framework another() {
    return null;
  }

  @Override
  void assertShown(String application, long files, long bytes) throws Exception {
    assertThat(framework.counter(application, "internal.metrics.output.recordsWritten"))
        .isEqualTo(files);
    assertThat(framework.counter(application, "internal.metrics.output.bytesWritten"))
        .isEqualTo(bytes);
    assertThat(framework.counter(application, "internal.metrics.input.bytesRead")).isEqualTo(bytes);
  }
}
