package dev.barge.history.reports;

import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A job's reports, each in the format that its extension names. */
public final class Reports implements AutoCloseable {
  private final List<ReportFile> files = new ArrayList<>();
  private final Consumer<StoreException> failures;

  /** Refuses a report that could not be written. Later failures go to {@code failures}. */
  public Reports(List<Path> paths, Consumer<StoreException> failures) throws StoreException {
    this.failures = failures;
    try {
      for (Path path : paths) {
        files.add(ReportFile.claim(path));
      }
    } catch (StoreException e) {
      close();
      throw e;
    }
  }

  public boolean isEmpty() {
    return files.isEmpty();
  }

  /** The local files that this writes, for {@code JobBuilder.leaveAlone}. */
  public List<Path> paths() {
    List<Path> paths = new ArrayList<>();
    for (ReportFile file : files) {
      paths.addAll(file.paths());
    }
    return paths;
  }

  public void write(Row row) {
    for (ReportFile file : files) {
      file.write(row);
    }
  }

  /** Publishes the reports. Returns false if any could not be completed. */
  public boolean finish(JobRecord job) {
    boolean whole = true;
    for (ReportFile file : files) {
      try {
        file.finish(job);
      } catch (StoreException e) {
        failures.accept(e);
        whole = false;
      }
    }
    return whole;
  }

  @Override
  public void close() {
    for (ReportFile file : files) {
      file.close();
    }
  }
}
