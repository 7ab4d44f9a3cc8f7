package dev.barge.bench;

import dev.barge.bench.tool.Tool;
import java.io.IOException;

/** A cluster beside the servers, on which every tool gets the same room. */
interface Framework extends AutoCloseable {
  int WORKERS = 4;
  int WORKER_MIB = 2048;

  /** The tool as it runs on this cluster. The options are for Barge. */
  Tool run(Tool tool, int workers, String... options);

  /** An application that is still winding down would take cores from the next run. */
  default void awaitIdle() throws IOException, InterruptedException {}

  @Override
  void close() throws IOException;
}
