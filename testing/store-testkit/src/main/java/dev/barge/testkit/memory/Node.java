package dev.barge.testkit.memory;

import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.Checksum;

/**
 * A file or directory. Its bytes are never changed, so a reader needs no lock.
 *
 * @param id stays through renames and edits in place, like an inode number
 * @param generation is new after every change
 * @param checksum as stored, which is not that of damaged bytes
 */
@SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
record Node(
    long id,
    long generation,
    byte[] bytes,
    Checksum checksum,
    long modifiedMillis,
    Attributes attributes) {

  static Node of(long id, long generation, byte[] bytes, Attributes attributes) {
    return new Node(
        id, generation, bytes, Algorithm.CRC32C.of(bytes), System.currentTimeMillis(), attributes);
  }

  String version() {
    return id + ":" + generation;
  }

  Node with(long newGeneration, long millis, Attributes newAttributes) {
    return new Node(id, newGeneration, bytes, checksum, millis, newAttributes);
  }

  Node damaged() {
    byte[] rotten = bytes.clone();
    rotten[rotten.length / 2] ^= 1;
    return new Node(id, generation, rotten, checksum, modifiedMillis, attributes);
  }
}
