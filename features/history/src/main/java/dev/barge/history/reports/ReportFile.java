package dev.barge.history.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.history.records.JobRecord;
import dev.barge.history.records.LockedFile;
import dev.barge.history.records.PrivateFiles;
import dev.barge.history.records.Row;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A report on disk. It grows under a hidden name, and replaces an earlier one only when whole. */
final class ReportFile implements AutoCloseable {
  /** How a report of each format starts. One with no rows may be empty. */
  private static final Pattern START =
      Pattern.compile(
          "(?s)\\z|\\uFEFF?action,name,source,|\\{\"action\":\"[a-z-]+\",\"name\":|.*name=\"generator\" content=\"Barge\"");

  private static final int START_BYTES = 200;

  private final Path path;
  private final Path draft;
  private final LockedFile locked;
  private final ReportWriter writer;
  private @Nullable IOException failure;
  private boolean closed;

  /** Opens a writer of one format. */
  interface Format {
    ReportWriter open(OutputStream stream) throws IOException;
  }

  /** Refuses a report that could not be written. */
  static ReportFile claim(Path path) throws StoreException {
    return claim(path, formatOf(path));
  }

  static ReportFile claim(Path path, Format format) throws StoreException {
    if (Files.exists(path) && !(Files.isRegularFile(path) && Files.isWritable(path))) {
      throw StoreException.invalid(
          path.toString(), "is no file that can be replaced. Give --report another name.");
    }
    if (Files.exists(path) && !isReport(path)) {
      throw StoreException.invalid(
          path.toString(),
          "is no earlier report, and is not replaced. Give --report another name.");
    }
    Path draft = draftOf(path);
    if (LockedFile.holder(draft) == LockedFile.Holder.ALIVE) {
      throw StoreException.invalid(
          path.toString(),
          "is already being written as a report. Wait for that job, or give --report another name.");
    }
    try {
      Files.deleteIfExists(draft);
      return new ReportFile(path, draft, format);
    } catch (IOException e) {
      throw failure(path, "cannot be written", e);
    }
  }

  private static boolean isReport(Path path) throws StoreException {
    try (InputStream in = Files.newInputStream(path)) {
      return START.matcher(new String(in.readNBytes(START_BYTES), UTF_8)).lookingAt();
    } catch (IOException e) {
      throw failure(path, "cannot be read", e);
    }
  }

  private ReportFile(Path path, Path draft, Format format) throws IOException {
    this.path = path;
    this.draft = draft;
    this.locked = new LockedFile(draft);
    this.writer = format.open(locked.stream());
  }

  /** A work file, which listings skip. Its name is fixed, so a rerun clears what a kill left. */
  private static Path draftOf(Path path) {
    UUID digest = UUID.nameUUIDFromBytes(path.getFileName().toString().getBytes(UTF_8));
    return path.resolveSibling(".barge-" + digest.toString().replace("-", "") + ".tmp");
  }

  private static Format formatOf(Path path) throws StoreException {
    String name = path.toString().toLowerCase(Locale.ROOT);
    return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
      case ".jsonl", ".ndjson", ".json" -> JsonLinesReport::new;
      case ".csv" -> CsvReport::new;
      case ".html" -> HtmlReport::new;
      default ->
          throw StoreException.invalid(
              path.toString(),
              "names no format of report. End it in .jsonl, .ndjson, .json, .csv or .html.");
    };
  }

  /** The report, and the file that it grows in. */
  List<Path> paths() {
    return List.of(path, draft);
  }

  /** A failure is kept for {@link #finish}, so that the job goes on. */
  synchronized void write(Row row) {
    if (!closed) {
      try {
        writer.write(row);
      } catch (IOException e) {
        failure = e;
        // Frees the space at once, since the job may need the same disk.
        close();
      }
    }
  }

  synchronized void finish(JobRecord job) throws StoreException {
    try {
      if (failure != null) {
        throw failure;
      }
      writer.finish(job);
      // A network file system may report a failed write only here.
      locked.close();
      Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
      closed = true;
    } catch (IOException e) {
      throw failure(path, "could not be completed, so the report was not saved", e);
    }
  }

  private static StoreException failure(Path path, String what, IOException cause) {
    return StoreException.failed(
        path.toString(),
        "%s (%s). Give --report a file in a directory that exists, can be written and has room."
            .formatted(what, PrivateFiles.reason(cause)),
        cause);
  }

  /** Discards the report, unless it was finished. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try (locked) {
        Files.deleteIfExists(draft);
      } catch (IOException e) {
        // The next report of this name removes the draft.
      }
    }
  }
}
