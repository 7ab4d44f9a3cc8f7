package dev.barge.store;

import java.util.List;

/**
 * What a store tells of a file beyond its listing.
 *
 * @param checksums of the whole file, best first
 */
public record Details(List<Checksum> checksums, Attributes attributes) {
  public static Details of(Entry file) {
    return new Details(List.of(), Attributes.of(file.access()));
  }
}
