package dev.barge.store;

/**
 * Checks bytes that came with neither TLS nor a checksum, by fetching them again. TCP's own 16 bits
 * miss some damage, and all that a proxy does.
 */
public final class RereadCheck {
  private static final String SETTING = "fs.barge.read.twice";
  private static final int BUFFER_BYTES = 64 * 1024;

  private final RequestGate gate;
  private final boolean on;

  public RereadCheck(Settings settings) throws StoreException {
    this.gate = settings.gate();
    this.on = settings.isOn(SETTING);
  }

  /** False if the user has turned it off. */
  public boolean isOn() {
    return on;
  }

  /** The same download, whose last bytes come only once a second has agreed. */
  public Download checking(String uri, Download first, long length, StoreCall<Download> again) {
    if (!on) {
      return first;
    }
    return first.checkedBy(
        length,
        arrived -> {
          first.close();
          require(uri, arrived, length, again);
        });
  }

  /** Fails unless a second download starts with this many bytes that have this checksum. */
  public void require(String uri, Checksum arrived, long length, StoreCall<Download> again)
      throws StoreException {
    if (!on || length == 0) {
      return;
    }
    Hasher second = arrived.algorithm().newHasher();
    byte[] buffer = new byte[(int) Math.min(length, BUFFER_BYTES)];
    try (Download download = again.run()) {
      for (long left = length; left > 0; ) {
        int count = download.read(buffer, 0, (int) Math.min(left, buffer.length));
        if (count < 0) {
          break;
        }
        gate.received(count);
        second.update(buffer, 0, count);
        left -= count;
      }
    }
    if (!second.finish().equals(arrived)) {
      throw new StoreException(
          StoreException.Kind.CORRUPT,
          uri,
          "checksum mismatch between two reads. Check the network, or use TLS. If the server gives"
              + " other bytes each time, set "
              + SETTING
              + "=false.");
    }
  }
}
