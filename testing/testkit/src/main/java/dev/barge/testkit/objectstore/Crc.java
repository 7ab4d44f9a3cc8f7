package dev.barge.testkit.objectstore;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Checksum;

/** The CRCs of object stores, and the arithmetic that joins them without reading any bytes. */
enum Crc {
  CRC32(32, 0xEDB88320L),
  CRC32C(32, 0x82F63B78L),
  CRC64NVME(64, Crc64Nvme.POLYNOMIAL),
  CRC64XZ(64, Crc64Xz.POLYNOMIAL);

  private final int bits;
  private final long polynomial;

  Crc(int bits, long reflectedPolynomial) {
    this.bits = bits;
    this.polynomial = reflectedPolynomial;
  }

  Checksum start() {
    return switch (this) {
      case CRC32 -> new java.util.zip.CRC32();
      case CRC32C -> new java.util.zip.CRC32C();
      case CRC64NVME -> new Crc64Nvme();
      case CRC64XZ -> new Crc64Xz();
    };
  }

  long of(byte[] bytes, int offset, int length) {
    Checksum checksum = start();
    checksum.update(bytes, offset, length);
    return checksum.getValue();
  }

  /** The CRC of two pieces end to end. */
  long join(long first, long second, long secondLength) {
    long shifted = first;
    long power = one() >>> Byte.SIZE;
    for (long left = secondLength; left != 0; left >>>= 1) {
      if ((left & 1) != 0) {
        shifted = multiply(shifted, power);
      }
      power = multiply(power, power);
    }
    return shifted ^ second;
  }

  /** The CRC of one piece many times over. */
  long repeat(long crc, long length, long times) {
    if (times == 0) {
      return 0;
    }
    long half = repeat(crc, length, times / 2);
    long even = join(half, half, times / 2 * length);
    return times % 2 == 0 ? even : join(even, crc, length);
  }

  byte[] bigEndian(long crc) {
    return Arrays.copyOfRange(
        ByteBuffer.allocate(Long.BYTES).putLong(crc).array(),
        Long.BYTES - bits / Byte.SIZE,
        Long.BYTES);
  }

  /** In a reflected CRC the top bit is the constant term. */
  private long one() {
    return 1L << (bits - 1);
  }

  private long multiply(long a, long b) {
    long product = 0;
    long term = b;
    for (long bit = one(); bit != 0; bit >>>= 1) {
      if ((a & bit) != 0) {
        product ^= term;
      }
      term = (term >>> 1) ^ (-(term & 1) & polynomial);
    }
    return product;
  }
}
