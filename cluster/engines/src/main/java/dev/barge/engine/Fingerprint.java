package dev.barge.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.MessageDigests;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** Names an archive by what goes into it. Every job reads it all, so files get a quick CRC. */
final class Fingerprint {
  private static final int NAME_BYTES = 12;

  private final StringBuilder facts = new StringBuilder();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);

  void add(String fact) {
    facts.append(fact).append('\0');
  }

  void add(Path file) throws IOException {
    CRC32C crc = new CRC32C();
    try (FileChannel channel = FileChannel.open(file)) {
      while (channel.read(buffer.clear()) >= 0) {
        crc.update(buffer.flip());
      }
      add(file.getFileName() + " " + channel.size() + " " + crc.getValue());
    }
  }

  String hex() {
    byte[] digest = MessageDigests.named("SHA-256").digest(facts.toString().getBytes(UTF_8));
    return HexFormat.of().formatHex(digest, 0, NAME_BYTES);
  }
}
