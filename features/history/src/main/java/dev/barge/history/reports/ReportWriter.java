package dev.barge.history.reports;

import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import java.io.IOException;

/** One format of report. One thread calls it at a time. */
interface ReportWriter {
  void write(Row row) throws IOException;

  /** Writes all that is left, and leaves the stream open. */
  void finish(JobRecord job) throws IOException;
}
