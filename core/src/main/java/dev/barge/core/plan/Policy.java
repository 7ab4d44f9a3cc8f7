package dev.barge.core.plan;

import dev.barge.core.list.Item;

/** Turns what the walk finds under a name into a step. It does no I/O, and keeps no state. */
public interface Policy {
  Step file(FileMatch match);

  Step directory(DirectoryMatch match);

  /** For a file, link, directory or marker that the job is about, and that no source has. */
  Step onlyInTarget(Item item);
}
