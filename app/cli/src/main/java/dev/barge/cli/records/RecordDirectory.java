package dev.barge.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.barge.core.report.PartTimes;
import dev.barge.core.state.OwnerOnly;
import dev.barge.core.text.Lines;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of one job in the history. */
final class RecordDirectory {
  /** Where there are no locks, a job that has saved nothing for this long counts as killed. */
  private static final long SILENCE_MILLIS = 60_000;

  private static final int MAX_ROW_CHARACTERS = 16 << 20;

  private final String id;
  private final Path directory;
  private final Path record;
  private final Path problems;
  private final Path parts;

  /** Locked while the job runs, and there for as long as the job is unfinished. */
  private final Path marker;

  private @Nullable HeldFile held;

  RecordDirectory(Path jobs, String id) {
    this.id = id;
    this.directory = jobs.resolve(id);
    this.record = directory.resolve("job.json");
    this.problems = directory.resolve("problems.jsonl");
    this.parts = directory.resolve("parts.jsonl");
    this.marker = directory.resolve("unfinished");
  }

  String id() {
    return id;
  }

  /** Makes the directory. The job counts as running until the result is closed. */
  HeldFile create() throws IOException {
    OwnerOnly.createDirectory(directory);
    held = new HeldFile(marker);
    return held;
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
    if (held != null) {
      held.close();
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
    long lastSaved = job.heading().startMillis() + job.elapsedMillis();
    return switch (HeldFile.holder(marker)) {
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

  JsonLinesWriter createProblems() throws IOException {
    return new JsonLinesWriter(PrivateFiles.create(problems));
  }

  PartLog createParts() throws IOException {
    return new PartLog(PrivateFiles.create(parts));
  }

  long readParts(Consumer<PartTimes> rows) throws IOException {
    return readRows(parts, fields -> rows.accept(PartLog.read(fields)));
  }

  long readProblems(Consumer<Row> rows) throws IOException {
    return readRows(problems, fields -> rows.accept(Row.read(fields)));
  }

  private interface RowReader {
    void read(JsonFields fields) throws IOException;
  }

  /** Passes on every row that is whole, and returns how many there were. */
  private static long readRows(Path file, RowReader rows) throws IOException {
    if (Files.notExists(file)) {
      return 0;
    }
    long count = 0;
    try (Reader text = new InputStreamReader(Files.newInputStream(file), UTF_8)) {
      Lines lines = Lines.of(text, MAX_ROW_CHARACTERS);
      for (String line = lines.next(); line != null; line = lines.next()) {
        try {
          rows.read(JsonFields.parse(line));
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
