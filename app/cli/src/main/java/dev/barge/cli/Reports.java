package dev.barge.cli;

import dev.barge.cli.records.JobRecord;
import dev.barge.cli.records.ReportFile;
import dev.barge.cli.records.Row;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import picocli.CommandLine.Model.OptionSpec;

/** The files that {@code --report} names. */
final class Reports implements AutoCloseable {
  private static final String OPTION = "--report";

  private final List<ReportFile> files = new ArrayList<>();
  private final Console console;

  static OptionSpec option(String description) {
    return CommonOptions.repeated(OPTION, "FILE", description);
  }

  Reports(CommonOptions options, Console console) throws StoreException {
    this.console = console;
    try {
      for (String text : new LinkedHashSet<>(options.values(OPTION))) {
        files.add(ReportFile.claim(options.localPath(OPTION, text)));
      }
    } catch (StoreException e) {
      close();
      throw e;
    }
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  List<Path> paths() {
    List<Path> paths = new ArrayList<>();
    for (ReportFile file : files) {
      paths.addAll(file.paths());
    }
    return paths;
  }

  void write(Row row) {
    for (ReportFile file : files) {
      file.write(row);
    }
  }

  /** Publishes the reports. Names those that could not be completed, and returns false if any. */
  boolean finish(JobRecord job) {
    boolean whole = true;
    for (ReportFile file : files) {
      try {
        file.finish(job);
      } catch (StoreException e) {
        console.error(e.subject() + ": " + e.reason(), null);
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
