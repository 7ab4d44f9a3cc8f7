package dev.barge.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Stream;

/**
 * Something that reads outside input, with sound samples of that input.
 *
 * @param reading throws an IOException to refuse the input, and anything else for a fault
 */
public record Parser(String name, Reading<byte[]> reading, List<byte[]> samples) {
  /** Inputs are a few KiB, so more comes of trusting a length that one of them claims. */
  private static final long MAX_ALLOCATED_BYTES = 256 << 20;

  public interface Reading<T> {
    void read(T input) throws IOException;
  }

  public static Parser ofText(String name, Reading<String> reading, String... samples) {
    return new Parser(
        name,
        bytes -> reading.read(new String(bytes, UTF_8)),
        Stream.of(samples).map(sample -> sample.getBytes(UTF_8)).toList());
  }

  /** Whether the input was taken. */
  boolean takes(byte[] input) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    boolean taken = true;
    try {
      reading.read(input);
    } catch (IOException refusal) {
      taken = false;
    }
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;
    if (allocated > MAX_ALLOCATED_BYTES) {
      throw new AssertionError(name + " allocated " + allocated + " bytes");
    }
    return taken;
  }

  @Override
  public String toString() {
    return name;
  }
}
