package dev.barge.engine;

import dev.barge.shim.Owner;
import dev.barge.store.OwnerOnly;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A tar of all that a worker runs from, made once and kept in the user's cache directory. It is not
 * compressed: a cluster's network is quicker than gzip.
 */
record WorkerArchive(Installation installation, WorkerJava java) {
  /** Java's options for what is in the archive, with paths relative to it. */
  static final String OPTIONS = "java.options";

  /** To be raised when the same inputs give another archive. */
  private static final String LAYOUT = "1";

  private static final String PREFIX = "barge-worker-";
  private static final String CLASS_DATA = "-XX:SharedArchiveFile=classes.jsa";
  private static final Duration UNUSED_LIFE = Duration.ofDays(30);

  /** Its name has no ".tar", at which Spark would unpack it on the driver too. */
  Path findOrMake(Settings settings, Consumer<String> notices) throws StoreException {
    Path cache = cacheDirectory(settings);
    try {
      Owner user = Owner.ofThisProcess();
      makePrivate(cache, user);
      Path archive = cache.resolve(PREFIX + fingerprint());
      if (!Files.exists(archive)) {
        notices.accept(
            "Making the workers' archive in %s. This takes some seconds, and later jobs reuse it."
                .formatted(cache));
        makeOnce(cache, archive);
      }
      // The directory may have been open to others until now.
      requireOwn(archive, user);
      Files.setLastModifiedTime(archive, FileTime.from(Instant.now()));
      return archive;
    } catch (StoreException e) {
      throw e;
    } catch (IOException e) {
      throw StoreException.failed(
          cache.toString(),
          "cannot make the workers' archive here: "
              + StoreException.summary(e)
              + ". It needs tar and 500 MB; XDG_CACHE_HOME names another place.",
          e);
    }
  }

  private static Path cacheDirectory(Settings settings) {
    String named = settings.environment("XDG_CACHE_HOME");
    return Path.of(Objects.requireNonNullElse(named, settings.expandHome("~/.cache")), "barge")
        .toAbsolutePath();
  }

  /** Whoever can replace the archive can act as the user. */
  static void makePrivate(Path cache, Owner user) throws IOException {
    OwnerOnly.createDirectories(cache);
    requireOwn(cache, user);
    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwx------"));
  }

  private static void requireOwn(Path path, Owner user) throws IOException {
    if (!user.owns(path)) {
      throw StoreException.invalid(
          path.toString(),
          "holds the workers' code, and belongs to another user. Set XDG_CACHE_HOME to a directory of your own.");
    }
  }

  private String fingerprint() throws IOException {
    Fingerprint fingerprint = new Fingerprint();
    fingerprint.add(LAYOUT);
    for (Path file : Directories.files(installation.lib())) {
      fingerprint.add(file);
    }
    java.describe(fingerprint);
    return fingerprint.hex();
  }

  private void makeOnce(Path cache, Path archive) throws IOException {
    Path draft = cache.resolve("draft");
    // A file lock keeps out only other processes.
    synchronized (WorkerArchive.class) {
      try (FileChannel lock =
          FileChannel.open(
              cache.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        if (Files.exists(archive)) {
          return;
        }
        removeUnused(cache);
        Directories.delete(draft);
        try {
          Files.move(make(Files.createDirectory(draft)), archive, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Directories.delete(draft);
        }
      }
    }
  }

  private Path make(Path draft) throws IOException {
    Path tree = Files.createDirectory(draft.resolve("tree"));
    Directories.copy(installation.lib(), tree.resolve("lib"), file -> true);
    // Class data is valid only for the same paths in the same order, so no wildcard.
    String classPath =
        installation.jars().stream()
            .map(jar -> "lib/" + jar.getFileName())
            .collect(Collectors.joining(":"));
    Files.write(tree.resolve(OPTIONS), List.of("-cp", classPath, "-Dbarge.stores=lib/stores"));
    java.pack(tree.resolve(WorkerJava.PACKED));
    addClassData(tree);
    Directories.protect(tree);

    Path tar = draft.resolve("tar");
    Programs.run(tree, List.of("tar", "--owner=0", "--group=0", "-cf", tar.toString(), "."));
    try (FileChannel written = FileChannel.open(tar, StandardOpenOption.WRITE)) {
      written.force(false);
    }
    return tar;
  }

  private static void addClassData(Path tree) throws IOException {
    Path packed = tree.resolve(WorkerJava.PACKED).resolve("bin/java");
    try {
      Programs.run(
          tree,
          List.of(
              packed.toString(),
              "@" + OPTIONS,
              "-Xshare:dump",
              "-XX:SharedClassListFile=lib/classes.lst",
              CLASS_DATA));
    } catch (IOException noJavaThatRunsHere) {
      return;
    }
    Files.write(tree.resolve(OPTIONS), List.of(CLASS_DATA), StandardOpenOption.APPEND);
  }

  private static void removeUnused(Path cache) throws IOException {
    Instant oldest = Instant.now().minus(UNUSED_LIFE);
    try (Stream<Path> files = Files.list(cache)) {
      for (Path file : files.toList()) {
        if (file.getFileName().toString().startsWith(PREFIX)
            && Files.getLastModifiedTime(file).toInstant().isBefore(oldest)) {
          Files.delete(file);
        }
      }
    }
  }
}
