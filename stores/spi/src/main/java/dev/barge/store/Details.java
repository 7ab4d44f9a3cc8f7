package dev.barge.store;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a store tells of a file beyond its listing.
 *
 * @param checksums of the whole file, best first
 * @param tagged the object has tags, which only {@link Tagging#tags} tells
 */
public record Details(List<Checksum> checksums, Attributes attributes, boolean tagged)
    implements Serializable {
  public Details(List<Checksum> checksums, Attributes attributes) {
    this(checksums, attributes, false);
  }

  public static Details of(Entry file) {
    return new Details(List.of(), Attributes.of(file.access()));
  }

  /** For a file whose listed time may be that of the source it was copied from. */
  public static Details dated(List<Checksum> checksums, Entry file) {
    return new Details(
        checksums,
        Attributes.of(file.access())
            .preserving(
                Preserved.NONE.with(Attribute.TIMES, Long.toString(file.modifiedMillis()))));
  }

  public @Nullable Checksum bestChecksum() {
    return checksums.isEmpty() ? null : checksums.get(0);
  }
}
