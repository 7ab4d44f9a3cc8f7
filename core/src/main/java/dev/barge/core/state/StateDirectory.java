package dev.barge.core.state;

import dev.barge.store.OwnerOnly;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the directory for ledgers and job records, which is private to the user. */
public final class StateDirectory {
  static final String LEDGERS = "ledgers";
  static final String NOTES = "targets";
  static final String JOURNALS = "journals";
  private static final String ID = "id";

  private StateDirectory() {}

  /** Whether Barge keeps this name in a state directory, which may hold users' files too. */
  public static boolean isOwn(String name) {
    return name.matches(
        "(ledgers|journals|targets|untidy|missed)/([0-9a-f]{32}(\\.(db|journal).*)?)?|id/([0-9a-f-]{36})?"
            + "|jobs/([0-9a-z]{8}/(job\\.json(\\.new)?|(problems|parts)\\.jsonl|unfinished)?)?");
  }

  /**
   * Tells this state directory from every other. It is kept as a file's name, which no damage to
   * contents can change. With no directory, it is new each time.
   */
  static String id(@Nullable Path state) {
    try {
      if (state != null) {
        Path directory = privateDirectory(state, ID);
        try (Stream<Path> names = Files.list(directory)) {
          Optional<Path> known = names.min(Comparator.naturalOrder());
          return (known.isPresent()
                  ? known.get()
                  : OwnerOnly.createFile(directory.resolve(newId())))
              .getFileName()
              .toString();
        }
      }
    } catch (IOException e) {
      // Then a later run will not know this one's work files for its own.
    }
    return newId();
  }

  private static String newId() {
    return UUID.randomUUID().toString();
  }

  /**
   * The directory, created if need be. One that the user named must work. The default gives way to
   * one among the temporary files, and that to null.
   */
  public static @Nullable Path open(
      @Nullable Path chosen, Settings settings, Consumer<String> notices) throws StoreException {
    Path named = named(chosen, settings);
    Path wanted = named != null ? named : usual(settings);
    try {
      if (wanted != null) {
        return prepare(wanted);
      }
    } catch (IOException e) {
      if (named != null) {
        throw StoreException.invalid(
            named.toString(),
            "cannot be the state directory, since it is no directory that can be written. Name another with --state-dir.",
            e);
      }
    }
    Path spare = spare();
    String trouble = wanted == null ? "This user has no home" : wanted + " cannot be written";
    try {
      requireOurs(OwnerOnly.createDirectories(spare));
      Path ready = prepare(spare);
      notices.accept(
          trouble + ", so state is kept in " + spare + ". Name a lasting place with --state-dir.");
      return ready;
    } catch (IOException e) {
      notices.accept(
          trouble + ", so this run leaves nothing to resume from. Name a place with --state-dir.");
      return null;
    }
  }

  /** Where {@link #open} would keep state, for a caller that creates nothing. It may not exist. */
  public static Path find(@Nullable Path chosen, Settings settings) {
    Path named = named(chosen, settings);
    Path wanted = named != null ? named : usual(settings);
    if (wanted != null && (named != null || couldBeMade(wanted))) {
      return wanted;
    }
    try {
      requireOurs(spare());
      return spare();
    } catch (IOException e) {
      // Nothing is there, and nothing may be read from a spare one that is another's.
      return wanted != null ? wanted : spare().resolve(newId());
    }
  }

  private static boolean couldBeMade(Path directory) {
    Path existing = directory;
    while (existing.getParent() != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    return Files.isDirectory(existing) && Files.isWritable(existing);
  }

  /** A directory inside the state directory, which may itself be one that others can read. */
  public static Path privateDirectory(Path state, String name) throws IOException {
    return OwnerOnly.createDirectories(state.resolve(name));
  }

  private static @Nullable Path named(@Nullable Path chosen, Settings settings) {
    String variable = settings.environment("BARGE_STATE_DIR");
    Path named = chosen != null ? chosen : variable == null ? null : Path.of(variable);
    return named == null ? null : named.toAbsolutePath();
  }

  private static @Nullable Path usual(Settings settings) {
    String base = settings.environment("XDG_STATE_HOME");
    if (base != null && Path.of(base).isAbsolute()) {
      return Path.of(base, "barge");
    }
    String home =
        Objects.requireNonNullElse(settings.environment("HOME"), System.getProperty("user.home"));
    // Java's word for no home, which would put the state wherever the command is run.
    return home.equals("?") ? null : Path.of(home, ".local", "state", "barge").toAbsolutePath();
  }

  private static Path spare() {
    return Path.of(System.getProperty("java.io.tmpdir"), "barge-state-" + OwnerOnly.user())
        .toAbsolutePath();
  }

  private static Path prepare(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      OwnerOnly.createDirectories(directory);
    }
    if (!Files.isWritable(directory)) {
      throw new AccessDeniedException(directory.toString());
    }
    return directory.toRealPath();
  }

  /** Anyone can make a name among the temporary files, and a planted ledger could hide changes. */
  private static void requireOurs(Path directory) throws IOException {
    if (!OwnerOnly.isOurDirectory(directory)) {
      throw new AccessDeniedException(directory.toString());
    }
  }
}
