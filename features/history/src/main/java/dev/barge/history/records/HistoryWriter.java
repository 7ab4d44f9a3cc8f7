package dev.barge.history.records;

import dev.barge.core.report.PartTimes;
import dev.barge.history.text.JsonObject;
import dev.barge.store.OwnerOnly;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one job into the history. A failure costs one notice, and never the job. */
final class HistoryWriter {
  private final @Nullable Path state;
  private final Consumer<String> notices;
  private final Rows problems = new Rows(RecordDirectory.PROBLEMS);
  private final Rows parts = new Rows(RecordDirectory.PARTS);
  private @Nullable RecordDirectory directory;
  private @Nullable LockedFile marker;
  private long partCount;
  private boolean saved;
  private boolean noticed;

  /** With no state directory it writes nothing. */
  HistoryWriter(@Nullable Path state, long startMillis, Consumer<String> notices) {
    this.state = state;
    this.notices = notices;
    if (state == null) {
      return;
    }
    try {
      OwnerOnly.createDirectories(state.resolve(History.DIRECTORY));
      History history = new History(state);
      for (int attempt = 0; marker == null; attempt++) {
        RecordDirectory candidate = history.directory(JobIds.of(startMillis, attempt));
        try {
          marker = candidate.create();
          directory = candidate;
        } catch (FileAlreadyExistsException taken) {
          // Another job started in the same instant.
        }
      }
      history.prune();
    } catch (IOException e) {
      notice(e);
    }
  }

  /** Null until {@code barge jobs} can show the job. */
  synchronized @Nullable String id() {
    return saved && directory != null ? directory.id() : null;
  }

  synchronized void addProblem(Row row) {
    problems.add(row.toJson());
  }

  synchronized void addPart(PartTimes part) {
    if (partCount++ < PartRows.MAX_ROWS) {
      parts.add(PartRows.toJson(part));
    }
  }

  /** Is tried even after a failure, since a disk that was full may have room by the end. */
  synchronized void save(JobRecord job) {
    if (state == null || directory == null) {
      return;
    }
    problems.flush();
    parts.flush();
    try {
      directory.save(job);
      saved = true;

      if (job.state() == JobState.DONE && !job.header().dryRun() && !job.isVerification()) {
        new History(state).supersedeStoppedJobs(job);
      }
    } catch (IOException e) {
      notice(e);
    }
  }

  /** Lets go of the record, and removes it unless it is to be kept. */
  synchronized void close(boolean keep) {
    try (LockedFile unusedMarker = marker) {
      try (problems;
          parts) {
        // Closed first, since Windows keeps a file that is open.
      } finally {
        if (directory != null && !(keep && saved)) {
          directory.delete();
        }
      }
    } catch (IOException e) {
      notice(e);
    }
  }

  /** A file of JSON lines, which is made for its first row and given up at its first failure. */
  private final class Rows implements Closeable {
    private final String name;
    private @Nullable OutputStream file;
    private OutputStream buffer = OutputStream.nullOutputStream();
    private boolean ended;

    Rows(String name) {
      this.name = name;
    }

    void add(JsonObject row) {
      try {
        if (directory != null && !ended) {
          if (file == null) {
            file = directory.createRows(name);
            buffer = new BufferedOutputStream(file);
          }
          row.writeLine(buffer);
        }
      } catch (IOException e) {
        ended = true;
        notice(e);
      }
    }

    void flush() {
      try {
        if (!ended) {
          buffer.flush();
        }
      } catch (IOException e) {
        ended = true;
        notice(e);
      }
    }

    @Override
    public void close() throws IOException {
      ended = true;
      if (file != null) {
        file.close();
      }
    }
  }

  private void notice(IOException error) {
    if (state != null && !noticed) {
      noticed = true;
      notices.accept(
          "The job's record cannot be written in "
              + state.resolve(History.DIRECTORY)
              + " ("
              + (error instanceof FileAlreadyExistsException
                  ? "a file is in the way"
                  : PrivateFiles.reason(error))
              + "). The job goes on, but barge jobs may not show all of it. Mend that place, or name another with --state-dir.");
    }
  }
}
