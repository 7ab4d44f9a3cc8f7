package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names the blocks of one upload. All writers of a blob share one space of IDs, so each follows
 * from a random number and the block's place and content, and no rival or late try can replace it.
 *
 * @param nonce 32 hex digits
 * @param bytes the length of each ID before base64, which Azure wants the same throughout a blob
 */
record BlockIds(String nonce, int bytes) {
  private static final Pattern TOKEN = Pattern.compile("([0-9a-f]{32})-(\\d{1,2})");

  /** As Azure's own tools have them. */
  private static final int USUAL_BYTES = 36;

  private static final int LEAST_BYTES = 8;
  private static final int MOST_BYTES = 64;

  /** IDs of the length that the blob's blocks have, so that another tool's do not bar the way. */
  static BlockIds fresh(BlockList.@Nullable OfBlob held) {
    int bytes = USUAL_BYTES;
    if (held != null) {
      BlockList rule =
          held.uncommitted().blocks().isEmpty() ? held.committed() : held.uncommitted();
      if (!rule.blocks().isEmpty()) {
        bytes = rule.blocks().get(0).id().replace("=", "").length() * 3 / 4;
      }
    }
    return new BlockIds(
        UUID.randomUUID().toString().replace("-", ""), isUsable(bytes) ? bytes : USUAL_BYTES);
  }

  /** Whether the blob can take these IDs beside those that it has. */
  boolean suit(BlockList.OfBlob held) {
    return held.uncommitted().blocks().isEmpty() || fresh(held).bytes == bytes;
  }

  static @Nullable BlockIds parse(String token) {
    Matcher form = TOKEN.matcher(token);
    return form.matches() && isUsable(Integer.parseInt(form.group(2)))
        ? new BlockIds(form.group(1), Integer.parseInt(form.group(2)))
        : null;
  }

  private static boolean isUsable(int bytes) {
    return bytes >= LEAST_BYTES && bytes <= MOST_BYTES;
  }

  String token() {
    return nonce + "-" + bytes;
  }

  String of(int index, Checksum crc32c) {
    return id(index + " " + crc32c.hex());
  }

  /** The ID of no part. */
  String spare() {
    return id("spare");
  }

  private String id(String what) {
    Checksum hash = Algorithm.SHA256.of((nonce + " " + what).getBytes(UTF_8));
    byte[] id = Arrays.copyOf(hash.bytes(), bytes);
    return Base64.getEncoder().encodeToString(id);
  }
}
