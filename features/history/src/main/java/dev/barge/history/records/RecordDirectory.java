package dev.barge.history.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.barge.core.text.Lines;
import dev.barge.history.text.JsonObject;
import dev.barge.store.OwnerOnly;
import dev.barge.store.SmallFile;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** The files of one job in the history. */
final class RecordDirectory {
  static final String PROBLEMS = "problems.jsonl";
  static final String PARTS = "parts.jsonl";

  /** Where there are no locks, a job that has saved nothing for this long counts as killed. */
  private static final long SILENCE_MILLIS = 60_000;

  private static final int MAX_ROW_CHARACTERS = 16 << 20;

  private final String id;
  private final Path directory;
  private final Path record;

  /** Locked while the job runs, and there for as long as the job is unfinished. */
  private final Path marker;

  private @Nullable LockedFile locked;

  RecordDirectory(Path jobs, String id) {
    this.id = id;
    this.directory = jobs.resolve(id);
    this.record = directory.resolve("job.json");

    this.marker = directory.resolve("unfinished");
  }

  String id() {
    return id;
  }

  /** Makes the directory. The job counts as running until the result is closed. */
  LockedFile create() throws IOException {
    OwnerOnly.createDirectory(directory);
    locked = new LockedFile(marker);
    return locked;
  }

  /** False while the job is starting. */
  boolean hasRecord() {
    return !Files.notExists(record);
  }

  boolean isUnfinished() {
    return Files.exists(marker);
  }

  /** Replaces the record in one step, so that no reader sees half. */
  void save(JobRecord job) throws IOException {
    Path draft = directory.resolve("job.json.new");
    Files.deleteIfExists(draft);
    try (OutputStream out = PrivateFiles.create(draft)) {
      out.write(RecordFormat.write(job).getBytes(UTF_8));
    }
    Files.move(draft, record, StandardCopyOption.ATOMIC_MOVE);
    if (!job.state().isUnfinished()) {
      markFinished();
    }
  }

  void markFinished() throws IOException {
    // Windows keeps a file that is open.
    if (locked != null) {
      locked.close();
    }
    Files.deleteIfExists(marker);
  }

  History.Entry read() {
    History.Entry entry = readAsStored();
    if (entry instanceof JobRecord job && job.state() == JobState.RUNNING && !isAlive(job)) {
      // It may have ended in good order since it was read.
      entry = readAsStored();
      if (entry instanceof JobRecord again && again.state() == JobState.RUNNING) {
        return again.with(JobState.KILLED, null);
      }
    }
    return entry;
  }

  private boolean isAlive(JobRecord job) {
    long lastSaved = job.header().startMillis() + job.elapsedMillis();
    return switch (LockedFile.holder(marker)) {
      case ALIVE -> true;
      case GONE -> false;
      case UNKNOWN -> System.currentTimeMillis() - lastSaved < SILENCE_MILLIS;
    };
  }

  private History.Entry readAsStored() {
    try {
      return RecordFormat.read(
          id, new String(SmallFile.bytes(record.toString(), "a job's record"), UTF_8));
    } catch (IOException e) {
      String reason =
          e instanceof JsonProcessingException ? "it is not JSON" : PrivateFiles.reason(e);
      return new History.Unreadable(
          id, false, "has a damaged record (" + reason + "). To forget it, delete " + directory);
    }
  }

  OutputStream createRows(String name) throws IOException {
    return PrivateFiles.create(directory.resolve(name));
  }

  interface RowReader {
    void read(JsonObject fields) throws IOException;
  }

  /** Passes on every row that is whole, and returns how many there were. */
  long readRows(String name, RowReader rows) throws IOException {
    Path file = directory.resolve(name);
    if (Files.notExists(file)) {
      return 0;
    }
    long count = 0;
    try (Reader text = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
      Lines lines = Lines.of(text, MAX_ROW_CHARACTERS);
      for (String line = lines.next(); line != null; line = lines.next()) {
        try {
          rows.read(JsonObject.parse(line));
          count++;
        } catch (IOException torn) {
          // The count shows the loss.
        }
      }
    }
    return count;
  }

  void delete() throws IOException {
    if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)) {
      Files.deleteIfExists(record);
      markFinished();
      try (DirectoryStream<Path> files = Files.newDirectoryStream(directory)) {
        for (Path file : files) {
          Files.deleteIfExists(file);
        }
      }
      Files.deleteIfExists(directory);
    }
  }
}
