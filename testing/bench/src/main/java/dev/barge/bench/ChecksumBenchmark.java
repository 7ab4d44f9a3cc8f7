package dev.barge.bench;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Checksums on one core, compiled as the launcher has them. A score in ops/s is MiB a second. */
@State(Scope.Thread)
@Fork(value = 1, jvmArgs = "-XX:TieredStopAtLevel=1")
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class ChecksumBenchmark {
  private static final int BUFFER_BYTES = 128 << 10;

  @Param({"CRC64XZ", "CRC64NVME", "CRC32C", "MD5"})
  public Algorithm algorithm = Algorithm.CRC64XZ;

  private final byte[] buffer = new byte[BUFFER_BYTES];

  public ChecksumBenchmark() {
    new Random(1).nextBytes(buffer);
  }

  @Benchmark
  public Checksum mebibyte() {
    Hasher hasher = algorithm.newHasher();
    for (int done = 0; done < 1 << 20; done += BUFFER_BYTES) {
      hasher.update(buffer, 0, BUFFER_BYTES);
    }
    return hasher.finish();
  }
}
