package dev.barge.store.hadoop.write;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.ipc.RemoteException;

/**
 * The bytes of an upload's parts, read back to be written as one file. That is the way left when
 * concat refuses them: because a snapshot has caught one, or a router has put them in several
 * subclusters. Neither can stop a single stream.
 */
public record ConcatFallback(
    String uri, List<Part> parts, Checksum crc32c, Opener opener, RequestGate gate)
    implements Payload {
  private static final Pattern REFUSAL = Pattern.compile("(?i)(?:cannot )?concat");
  private static final int BUFFER_BYTES = 128 * 1024;

  /** Gives at least a part's bytes. */
  public interface Opener {
    InputStream open(Part part) throws IOException;
  }

  /** Whether the server will not join these parts, however often it is asked. */
  public static boolean isNeeded(Throwable concatFailure) {
    return HadoopErrors.causes(concatFailure).stream()
        .filter(RemoteException.class::isInstance)
        .anyMatch(cause -> REFUSAL.matcher(StoreException.summary(cause)).lookingAt());
  }

  @Override
  public long length() {
    return parts.stream().mapToLong(Part::length).sum();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (Part part : parts) {
      Hasher sum = Algorithm.CRC32C.newHasher();
      try (InputStream in = opener.open(part)) {
        for (long left = part.length(); left > 0; left -= buffer.length) {
          int count = in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
          gate.received(count);
          sum.update(buffer, 0, count);
          out.write(buffer, 0, count);
        }
      }
      Checksum found = sum.finish();
      if (!found.equals(part.crc32c())) {
        throw StoreException.damaged(uri, part.crc32c(), found);
      }
    }
  }

  @Override
  public Checksum checksum(Algorithm algorithm) {
    if (algorithm != Algorithm.CRC32C) {
      throw new IllegalArgumentException("Parts have no " + algorithm);
    }
    return crc32c;
  }
}
