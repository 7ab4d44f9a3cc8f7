package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.testkit.YarnCluster;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Too slow for every build. The property names a {@code YarnCluster.Release}. */
@EnabledIfSystemProperty(named = "spark.test.yarn", matches = ".+")
@Tag("slow")
class SparkOnYarnEngineTest extends ClusterEngineContract {
  private static YarnFramework yarn;

  @Override
  Framework framework() throws IOException {
    if (yarn == null) {
      yarn =
          YarnFramework.startForGood(
              YarnCluster.Release.valueOf(System.getProperty("spark.test.yarn")));
    }
    return SparkFramework.on(yarn);
  }

  @Override
  Framework another() {
    return null;
  }

  @Override
  void assertShown(String application, long files, long bytes) throws IOException {
    assertThat(yarn.report(application).queue()).endsWith("other");
  }
}
