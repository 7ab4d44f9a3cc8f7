package dev.barge.store.hadoop;

import dev.barge.store.Threads;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/** A NameNode never says "slow down", and its call queue is shared with everyone's jobs. */
public final class CallLimiter {
  private static final int MAX_CALLS_IN_FLIGHT = 32;

  private final Semaphore calls = new Semaphore(MAX_CALLS_IN_FLIGHT);

  public <T> T run(Call<T> call) throws IOException {
    Threads.block(calls::acquire);
    try {
      return call.run();
    } finally {
      calls.release();
    }
  }
}
