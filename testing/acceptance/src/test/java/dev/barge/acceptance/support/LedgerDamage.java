package dev.barge.acceptance.support;

import static dev.barge.acceptance.support.Noise.noise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/** What can happen to the indexes of a state directory between two runs, and may cost only time. */
public enum LedgerDamage {
  DELETED,
  LOG_DELETED,
  TRUNCATED,
  NOISE,
  ONE_BAD_SECTOR;

  private static final int SECTOR_BYTES = 512;

  public void inflict(Path state, long seed) throws IOException {
    Path directory = state.resolve("ledgers");
    if (!Files.exists(directory)) {
      return;
    }
    Random random = new Random(seed);
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.sorted().toList()) {
        inflictOn(file, random);
      }
    }
  }

  private void inflictOn(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    if (this == DELETED || (this == LOG_DELETED && file.toString().endsWith("-wal"))) {
      Files.delete(file);
    } else if (this == TRUNCATED) {
      Files.write(file, Arrays.copyOf(bytes, random.nextInt(bytes.length + 1)));
    } else if (this == NOISE) {
      Files.write(file, noise(bytes.length, random.nextLong()));
    } else if (this == ONE_BAD_SECTOR && bytes.length >= SECTOR_BYTES) {
      int offset = random.nextInt(bytes.length / SECTOR_BYTES) * SECTOR_BYTES;
      ByteBuffer.wrap(bytes).put(offset, noise(SECTOR_BYTES, random.nextLong()));
      Files.write(file, bytes);
    }
  }
}
