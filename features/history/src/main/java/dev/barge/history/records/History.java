package dev.barge.history.records;

import dev.barge.core.report.PartTimes;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The recorded jobs of one state directory. */
public final class History {
  static final String DIRECTORY = "jobs";
  static final int KEPT = 500;

  /** Records are read before they are pruned, which most starts should not pay for. */
  static final int PRUNED_AT_ONCE = 20;

  private final Path jobs;

  /** A job's record, or what stands in its place. */
  public sealed interface Entry permits JobRecord, Unreadable {
    @Nullable String id();
  }

  /** A record that is damaged, or of a newer format. */
  public record Unreadable(String id, boolean newer, String reason) implements Entry {
    public String state() {
      return newer ? "newer" : "damaged";
    }
  }

  public History(Path stateDirectory) {
    this.jobs = stateDirectory.resolve(DIRECTORY);
  }

  RecordDirectory directory(String id) {
    return new RecordDirectory(jobs, id);
  }

  /** Oldest first. */
  public List<Entry> entries() throws StoreException {
    return recordedIds().stream().map(id -> directory(id).read()).toList();
  }

  /** The id that the user means by an id, its start, {@code last}, or the id of its application. */
  public String find(String typed) throws StoreException {
    List<String> ids = recordedIds();
    String prefix = typed.toLowerCase(Locale.ROOT);
    if (prefix.equals("last") && !ids.isEmpty()) {
      return ids.get(ids.size() - 1);
    }
    List<String> matches =
        ids.stream().filter(id -> !prefix.isEmpty() && id.startsWith(prefix)).toList();
    if (matches.size() == 1) {
      return matches.get(0);
    }
    // MapReduce shows its job's id as often as the application's, which has the same numbers.
    String application = typed.replaceFirst("^job_", "application_");
    for (int i = ids.size() - 1; i >= 0 && matches.isEmpty(); i--) {
      if (directory(ids.get(i)).read() instanceof JobRecord job
          && application.equals(job.header().application())) {
        return ids.get(i);
      }
    }
    throw StoreException.invalid(
        "job " + typed,
        matches.isEmpty()
            ? "is not recorded in " + jobs + ". See barge jobs, with the job's --state-dir."
            : "could be any of " + matches.size() + " jobs. Type more of the id; see barge jobs.");
  }

  public JobRecord read(String id) throws StoreException {
    Entry entry = directory(id).read();
    if (entry instanceof Unreadable bad) {
      throw StoreException.invalid("job " + id, bad.reason());
    }
    return (JobRecord) entry;
  }

  /** Passes on a job's problem rows, and returns how many there were. */
  public long readProblems(String id, Consumer<Row> rows) throws StoreException {
    return readRows(id, RecordDirectory.PROBLEMS, row -> rows.accept(Row.read(row)));
  }

  /** Passes on the times of a job's parts, and returns how many there were. */
  public long readParts(String id, Consumer<PartTimes> rows) throws StoreException {
    return readRows(id, RecordDirectory.PARTS, row -> rows.accept(PartRows.read(row)));
  }

  private long readRows(String id, String name, RecordDirectory.RowReader rows)
      throws StoreException {
    try {
      return directory(id).readRows(name, rows);
    } catch (IOException e) {
      throw failure("read", e);
    }
  }

  /** Also marks the stopped jobs of the same ledger, whose leftovers went with this one's. */
  public JobRecord markAbandoned(JobRecord job) throws StoreException {
    for (JobRecord other : stoppedJobsOfSameLedger(job)) {
      saveAbandoned(other);
    }
    return saveAbandoned(job);
  }

  /** A job that is done has finished the stopped ones before it, so these may be pruned too. */
  void supersedeStoppedJobs(JobRecord done) throws IOException {
    for (JobRecord other : stoppedJobsOfSameLedger(done)) {
      directory(other.requireId()).markFinished();
    }
  }

  private List<JobRecord> stoppedJobsOfSameLedger(JobRecord job) throws StoreException {
    String ledger = job.header().ledger();
    List<JobRecord> stopped = new ArrayList<>();
    for (String id : ids()) {
      if (directory(id).isUnfinished()
          && directory(id).read() instanceof JobRecord other
          && ledger != null
          && ledger.equals(other.header().ledger())
          && (other.state() == JobState.INTERRUPTED || other.state() == JobState.KILLED)) {
        stopped.add(other);
      }
    }
    return stopped;
  }

  private JobRecord saveAbandoned(JobRecord job) throws StoreException {
    JobRecord abandoned = job.with(JobState.ABANDONED, job.stoppedBy());
    try {
      directory(job.requireId()).save(abandoned);
    } catch (IOException e) {
      throw failure("written", e);
    }
    return abandoned;
  }

  /** Forgets finished jobs beyond the newest {@link #KEPT}. What cannot be deleted stays. */
  void prune() throws StoreException {
    List<String> ids = ids();
    List<RecordDirectory> old = new ArrayList<>();
    for (String id : ids.subList(0, Math.max(0, ids.size() - KEPT))) {
      if (!directory(id).isUnfinished()) {
        old.add(directory(id));
      }
    }
    if (old.size() < PRUNED_AT_ONCE) {
      return;
    }
    for (RecordDirectory directory : old) {
      try {
        if (!(directory.read() instanceof Unreadable bad && bad.newer())) {
          directory.delete();
        }
      } catch (IOException e) {
        // Another job may be pruning it too.
      }
    }
  }

  private List<String> recordedIds() throws StoreException {
    return ids().stream().filter(id -> directory(id).hasRecord()).toList();
  }

  private List<String> ids() throws StoreException {
    List<String> ids = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(jobs)) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        if (JobIds.isId(name)) {
          ids.add(name);
        }
      }
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw failure("read", new IOException(e.getCause()));
    } catch (IOException e) {
      throw failure("read", e);
    }
    Collections.sort(ids);
    return ids;
  }

  private StoreException failure(String verb, IOException cause) {
    return StoreException.failed(
        jobs.toString(),
        "cannot be " + verb + " (" + PrivateFiles.reason(cause) + "). Check it and --state-dir.",
        cause);
  }
}
