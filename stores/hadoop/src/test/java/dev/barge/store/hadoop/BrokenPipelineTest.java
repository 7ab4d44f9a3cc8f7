package dev.barge.store.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class BrokenPipelineTest {
  /** HDFS's stream keeps the failure of its last DataNode, and throws it from every call. */
  @Test
  void aWriteThatLosesItsDataNodesIsTriedAgain() {
    IOException kept = new IOException("All datanodes are bad");
    OutputStream broken =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            throw kept;
          }

          @Override
          public void close() throws IOException {
            throw kept;
          }
        };

    StoreException failure =
        HadoopErrors.translate(
            "hdfs:///f",
            catchException(
                () -> {
                  try (broken) {
                    broken.write(1);
                  }
                }));

    assertThat(failure.kind()).isEqualTo(StoreException.Kind.UNAVAILABLE);
    assertThat(failure.reason()).isEqualTo("All datanodes are bad.");
  }
}
