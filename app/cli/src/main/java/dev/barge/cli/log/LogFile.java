package dev.barge.cli.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.barge.history.records.PrivateFiles;
import dev.barge.history.text.Printable;
import dev.barge.store.OwnerOnly;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The file that {@code --log-file} names. Each event is one write, so commands can share it. */
public final class LogFile implements AutoCloseable {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final String START = "(?s)|[\\d-]{10}T[\\d:.]{12}Z [A-Z]+ \\[\\d+] .*";
  private static final int START_BYTES = 64;

  private final Path path;
  private final boolean isNew;
  private final Level threshold;
  private final Secrets secrets;
  private final Consumer<String> notices;
  private final long process = ProcessHandle.current().pid();
  private final AtomicBoolean noticed = new AtomicBoolean();

  /** A stream and not a channel, which one interrupted thread would close for all. */
  private final OutputStream out;

  private LogFile(Path path, Level threshold, Secrets secrets, Consumer<String> notices)
      throws IOException {
    this.path = path;
    this.isNew = Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
    this.threshold = threshold;
    this.secrets = secrets;
    this.notices = notices;
    // A device or a pipe, such as /dev/stderr, is taken as it is.
    if (!Files.exists(path) || Files.isRegularFile(path)) {
      claim(path);
    }
    this.out = new FileOutputStream(path.toFile(), /* append= */ true);
  }

  /** Refuses a log that cannot be written. Every logger writes to it until it is closed. */
  public static LogFile open(
      Path path, @Nullable String level, Secrets secrets, Consumer<String> notices)
      throws StoreException {
    String name = level == null ? "INFO" : level.strip().toUpperCase(Locale.ROOT);
    if (!name.matches("ERROR|WARN|INFO|DEBUG")) {
      throw StoreException.mustBe("--log-level", "error, warn, info or debug", level);
    }
    try {
      LogFile log = new LogFile(path, Level.valueOf(name), secrets, notices);
      // What is logged while SLF4J starts would be replayed to the terminal alone.
      LoggerFactory.getILoggerFactory();
      Logging.file = log;
      return log;
    } catch (IOException e) {
      throw StoreException.invalid(
          path.toString(),
          "cannot be the log ("
              + PrivateFiles.reason(e)
              + "). Give --log-file a new file or an earlier log of your own, in a directory that exists.");
    }
  }

  /** Makes the file, or an earlier log, private. */
  private static void claim(Path path) throws IOException {
    Files.newByteChannel(path, Set.of(CREATE, APPEND), OwnerOnly.mode(path, OwnerOnly.FILE))
        .close();
    try (InputStream in = Files.newInputStream(path)) {
      // An option that lacks its value takes the source for one.
      if (!new String(in.readNBytes(START_BYTES), UTF_8).matches(START)) {
        throw new IOException("it holds something else");
      }
    }
    PosixFileAttributeView modes = Files.getFileAttributeView(path, PosixFileAttributeView.class);
    if (modes != null) {
      modes.setPermissions(PosixFilePermissions.fromString(OwnerOnly.FILE));
    }
  }

  public Path path() {
    return path;
  }

  /** For a log that is refused, since its name is one that the job needs. */
  public void removeIfNew() {
    if (isNew && !path.toFile().delete()) {
      notices.accept(path + " could not be removed.");
    }
  }

  /** Below a warning, libraries log keys and requests' headers. */
  boolean keeps(String logger, int level) {
    return level >= threshold.toInt()
        && (logger.startsWith("dev.barge.")
            || (level >= Level.WARN.toInt() && !logger.equals(Logging.NOISY)));
  }

  /** A failure costs one notice, and never the job. */
  public void write(Level level, String logger, String message, @Nullable Throwable cause) {
    if (!keeps(logger, level.toInt())) {
      return;
    }
    StringBuilder text =
        new StringBuilder(TIME.format(Instant.now()) + " " + level + " [" + process + "] ");
    text.append(Printable.of(secrets.hideIn(logger + ": " + message))).append('\n');
    // A foreseen failure is explained by its message.
    if (cause != null && (threshold == Level.DEBUG || !(cause instanceof StoreException))) {
      for (String line : Printable.trace(cause, secrets)) {
        text.append("  ").append(line).append('\n');
      }
    }
    try {
      out.write(text.toString().getBytes(UTF_8));
    } catch (IOException e) {
      if (!noticed.getAndSet(true)) {
        notices.accept(
            "The log cannot be written (%s). The command goes on, and the log will lack lines."
                .formatted(PrivateFiles.reason(e)));
      }
    }
  }

  @Override
  public void close() {
    Logging.file = null;
    noticed.set(true);
    try {
      out.close();
    } catch (IOException e) {
      // Nothing is buffered.
    }
  }
}
