package dev.barge.store;

import java.io.Serializable;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A file to be written.
 *
 * @param owner sixteen hex digits that mark its work files, so that leftovers can be told from
 *     others'
 * @param durable the bytes must be on disk, and not only in servers' memory, before it is published
 * @param precondition checked as the file is published, and not as its upload begins
 */
public record NewFile(
    String path,
    long size,
    Attributes attributes,
    String owner,
    boolean durable,
    Precondition precondition)
    implements Serializable {
  /** A file that replaces whatever has its name. */
  public NewFile(String path, long size, Attributes attributes, String owner, boolean durable) {
    this(path, size, attributes, owner, durable, Precondition.NONE);
  }

  public NewFile at(String other) {
    return new NewFile(other, size, attributes, owner, durable, precondition);
  }

  /** A hidden name beside the file, which no other part or attempt will use. */
  public String newWorkFile() {
    return Names.workFile(Names.parent(path), owner, ThreadLocalRandom.current().nextLong());
  }
}
