package dev.barge.bench;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.Dataset;
import java.util.List;

/**
 * What all the rows of one benchmark share.
 *
 * @param shrink divides the work, for trying a row out; 1 for real figures
 */
record Conditions(long seed, int runs, int shrink) {
  long shrunk(long amount) {
    return Math.max(2, amount / shrink);
  }

  /** The first few of many files, or the start of a lone one. */
  List<DataFile> files(Dataset data) {
    List<DataFile> files = data.files(seed);
    DataFile first = files.get(0);
    return files.size() == 1
        ? List.of(new DataFile(first.name(), shrunk(first.size()), first.seed(), first.text()))
        : files.subList(0, (int) shrunk(files.size()));
  }
}
