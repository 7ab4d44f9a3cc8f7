package dev.barge.bench;

import dev.barge.bench.data.DataFile;
import java.util.List;

/** How much a row copies. */
record Size(int files, long bytes) {
  static Size of(List<DataFile> files) {
    return new Size(files.size(), files.stream().mapToLong(DataFile::size).sum());
  }
}
