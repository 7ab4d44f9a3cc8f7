package dev.barge.store;

/** The arithmetic of a reflected CRC that starts and ends with all ones. */
record Crc(int width, long polynomial) {
  /** The CRC of two runs of bytes, from the CRC of each: shifts the first past the second. */
  long combine(long first, long second, long secondLength) {
    long shifted = first;
    long power = 1L << (width - 1 - Byte.SIZE);
    for (long bytes = secondLength; bytes != 0; bytes >>>= 1) {
      if ((bytes & 1) != 0) {
        shifted = multiply(shifted, power);
      }
      power = multiply(power, power);
    }
    return shifted ^ second;
  }

  long timesX(long value) {
    return (value >>> 1) ^ (-(value & 1) & polynomial);
  }

  private long multiply(long left, long right) {
    long product = 0;
    long term = right;
    for (int bit = width - 1; bit >= 0; bit--) {
      product ^= -((left >>> bit) & 1) & term;
      term = timesX(term);
    }
    return product;
  }
}
