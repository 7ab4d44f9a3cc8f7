package dev.barge.store;

/**
 * The receipt for a written part.
 *
 * @param token the store's name for the attempt that succeeded
 */
public record Part(long length, Checksum crc32c, String token, Verification verification) {}
