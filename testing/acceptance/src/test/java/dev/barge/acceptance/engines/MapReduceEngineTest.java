package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** MapReduce on Hadoop 3.5. */
@Tag("slow")
class MapReduceEngineTest extends ClusterEngineContract {
  @Override
  YarnFramework framework() throws IOException {
    return YarnFramework.shared();
  }

  @Override
  Framework another() throws Exception {
    return SparkFramework.shared();
  }

  @Override
  void assertShown(String application, long files, long bytes) throws IOException {
    assertThat(framework().report(application).queue()).endsWith("other");
  }

  /** The cluster has room for one such worker, so the other starts after the client has gone. */
  @Override
  Barge.Started startVerify(String... more) {
    List<String> arguments = arguments("verify", 2, more);
    arguments.add("--worker-memory=7GiB");
    return start(userOf(framework), framework, arguments);
  }

  @Override
  void assertVerifyEnded(String application) throws Exception {
    super.assertVerifyEnded(application);
    assertThat(framework().events(application, "MAP_ATTEMPT_FINISHED")).hasSize(2);
    assertThat(framework().events(application, "MAP_ATTEMPT_FAILED")).isEmpty();
  }
}
