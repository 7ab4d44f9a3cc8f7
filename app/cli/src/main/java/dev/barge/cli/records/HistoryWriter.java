package dev.barge.cli.records;

import dev.barge.core.report.PartTimes;
import dev.barge.core.state.StateDirectory;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one job into the history. A failure costs one notice, and never the job. */
final class HistoryWriter {
  private final Path state;
  private final Consumer<String> notices;
  private @Nullable RecordDirectory directory;
  private @Nullable HeldFile marker;
  private @Nullable JsonLinesWriter problems;
  private @Nullable PartLog parts;
  private boolean problemsBroken;
  private boolean partsBroken;
  private boolean saved;
  private boolean noticed;

  HistoryWriter(Path state, long startMillis, Consumer<String> notices) {
    this.state = state;
    this.notices = notices;
    try {
      StateDirectory.privateDirectory(state, History.DIRECTORY);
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
    if (directory == null || problemsBroken) {
      return;
    }
    try {
      if (problems == null) {
        problems = directory.createProblems();
      }
      problems.write(row);
    } catch (IOException e) {
      problemsBroken = true;
      notice(e);
    }
  }

  synchronized void addPart(PartTimes part) {
    if (directory == null || partsBroken) {
      return;
    }
    try {
      if (parts == null) {
        parts = directory.createParts();
      }
      parts.add(part);
    } catch (IOException e) {
      partsBroken = true;
      notice(e);
    }
  }

  /** Is tried even after a failure, since a disk that was full may have room by the end. */
  synchronized void save(JobRecord job) {
    if (directory == null) {
      return;
    }
    try {
      if (problems != null && !problemsBroken) {
        problems.flush();
      }
    } catch (IOException e) {
      problemsBroken = true;
      notice(e);
    }
    try {
      directory.save(job);
      saved = true;
      if (parts != null && !partsBroken) {
        parts.flush();
      }
      if (job.state() == JobState.DONE && !job.heading().dryRun() && !job.isVerification()) {
        new History(state).supersedeStoppedJobs(job);
      }
    } catch (IOException e) {
      notice(e);
    }
  }

  /** Lets go of the record, and removes it unless it is to be kept. */
  synchronized void close(boolean keep) {
    try (HeldFile unusedMarker = marker) {
      try (JsonLinesWriter unusedProblems = problems;
          PartLog unusedParts = parts) {
        // Closed first, since Windows keeps a file that is open.
      } finally {
        if (directory != null && !(keep && saved)) {
          directory.delete();
        }
      }
    } catch (IOException e) {
      notice(e);
    }
    problemsBroken = true;
    partsBroken = true;
  }

  private void notice(IOException error) {
    if (!noticed) {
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
