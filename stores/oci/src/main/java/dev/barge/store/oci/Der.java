package dev.barge.store.oci;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.spec.InvalidKeySpecException;
import java.util.HexFormat;

/** Reads, in order, the ASN.1 values that private keys are made of. */
final class Der {
  static final int INTEGER = 0x02;
  static final int OCTETS = 0x04;
  static final int OBJECT_ID = 0x06;
  static final int SEQUENCE = 0x30;

  private final ByteBuffer rest;

  Der(byte[] bytes) {
    this.rest = ByteBuffer.wrap(bytes);
  }

  boolean nextIs(int tag) {
    return rest.remaining() > 1 && rest.get(rest.position()) == tag;
  }

  byte[] next(int tag) throws InvalidKeySpecException {
    require(nextIs(tag));
    rest.get();
    int length = rest.get() & 0xff;
    if (length >= 0x80) {
      int lengthBytes = length - 0x80;
      require(lengthBytes <= Math.min(3, rest.remaining()));
      length = 0;
      for (int i = 0; i < lengthBytes; i++) {
        length = (length << 8) | (rest.get() & 0xff);
      }
    }
    require(length > 0 && length <= rest.remaining());
    byte[] value = new byte[length];
    rest.get(value);
    return value;
  }

  Der sequence() throws InvalidKeySpecException {
    return new Der(next(SEQUENCE));
  }

  BigInteger integer() throws InvalidKeySpecException {
    return new BigInteger(next(INTEGER));
  }

  /** As its encoding in hex. */
  String objectId() throws InvalidKeySpecException {
    return HexFormat.of().formatHex(next(OBJECT_ID));
  }

  private static void require(boolean wellFormed) throws InvalidKeySpecException {
    if (!wellFormed) {
      throw new InvalidKeySpecException("Malformed DER");
    }
  }
}
