package dev.barge.core.manifest;

import dev.barge.core.list.Item;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import java.util.Objects;

/** What a manifest says of one file. */
public record ManifestRow(String name, long size, Checksum checksum) {
  /** The row as a walk's source. The checksum stands for its version, and it cannot be read. */
  Item asItem(Store target) {
    return new Item(name, Entry.file(name, size, 0, checksum.text(), null), target);
  }

  /** For an item that stands for a row. */
  public static Checksum checksumOf(Item row) {
    return Objects.requireNonNull(Checksum.parse(row.entry().version()));
  }
}
