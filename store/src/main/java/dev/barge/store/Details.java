package dev.barge.store;

import java.io.Serializable;
import java.util.List;

/**
 * What a store tells of a file beyond its listing.
 *
 * @param checksums of the whole file, best first
 * @param tagged the object has tags, which only {@link Store#tags} tells
 */
public record Details(List<Checksum> checksums, Attributes attributes, boolean tagged)
    implements Serializable {
  public Details(List<Checksum> checksums, Attributes attributes) {
    this(checksums, attributes, false);
  }

  public static Details of(Entry file) {
    return new Details(List.of(), Attributes.of(file.access()));
  }
}
