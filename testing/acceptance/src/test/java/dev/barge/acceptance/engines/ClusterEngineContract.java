package dev.barge.acceptance.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What an engine with workers must do besides. */
abstract class ClusterEngineContract extends EngineContract {
  @Test
  void aWorkerThatCannotReachTheClientEndsTheApplication() throws Exception {
    String elsewhere = write("hosts", "127.0.0.2 localhost\n");

    Barge.Started client =
        start(
            framework,
            "cp",
            1,
            "--engine-conf=barge.worker.opts=-Djdk.net.hosts.file=" + elsewhere,
            put(source, Map.of("f", new byte[1])),
            TARGET);

    assertThat(client.await().exits(1).err())
        .contains("cannot reach the client on port", "--client-address")
        .doesNotContain("Exception", "failed 4 times", "tasks failed");
    awaitEnd(framework, application(client), workers(framework));
  }
}
