package dev.barge.history.records;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;

/** A new private file whose lock shows others that its writer lives, however that one ends. */
public final class LockedFile implements Closeable {
  /** Closing any descriptor of a file drops the process's lock, so ours are never opened twice. */
  private static final Set<Path> LOCKED_HERE = new HashSet<>();

  private final Path identity;
  private final FileOutputStream stream;
  private boolean closed;

  /** Whether a file is locked. */
  public enum Holder {
    ALIVE,
    GONE,
    /** The file system has no locks. */
    UNKNOWN
  }

  public LockedFile(Path file) throws IOException {
    identity = identity(file);
    synchronized (LOCKED_HERE) {
      stream = PrivateFiles.create(file);
      LOCKED_HERE.add(identity);
      try {
        // Waits only for another process's probe.
        stream.getChannel().lock();
      } catch (IOException noLocks) {
        // A probe fails in the same way, and reports UNKNOWN.
      }
    }
  }

  public static Holder holder(Path file) {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return Holder.GONE;
    }
    synchronized (LOCKED_HERE) {
      try {
        if (LOCKED_HERE.contains(identity(file))) {
          return Holder.ALIVE;
        }
        // Shared, so that two probes do not take each other for the writer.
        try (FileChannel probe = FileChannel.open(file, StandardOpenOption.READ)) {
          return probe.tryLock(0, Long.MAX_VALUE, true) == null ? Holder.ALIVE : Holder.GONE;
        }
      } catch (IOException e) {
        return Holder.UNKNOWN;
      }
    }
  }

  private static Path identity(Path file) throws IOException {
    return Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
  }

  public OutputStream stream() {
    return stream;
  }

  @Override
  public void close() throws IOException {
    synchronized (LOCKED_HERE) {
      if (!closed) {
        closed = true;
        LOCKED_HERE.remove(identity);
        stream.close();
      }
    }
  }
}
