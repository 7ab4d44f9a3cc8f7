package dev.barge.store.hadoop.fs;

import dev.barge.store.ClientEnvironment;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.WorkerDirectory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Brings the user's jars from the client to a worker's private directory. */
final class WorkerJars {
  private static final String LIST = "the list of the user's jars";
  private static final String CONTENT = "the user's jars";

  /** Other messages wait while one of these is on its way. */
  private static final int PIECE_BYTES = 1 << 20;

  /** By the client's list, so that both sides get the same files and so the same class loader. */
  private static final Map<List<String>, List<Path>> FETCHED = new HashMap<>();

  private WorkerJars() {}

  /** Workers name a jar by its place in the list, and so can get no other file. */
  static void offer(List<Path> classPath, ClientEnvironment client) {
    client.offer(LIST, unused -> classPath.stream().map(Path::toString).toList());
    client.offer(
        CONTENT,
        detail -> {
          String[] indexAndOffset = detail.split(" ", 2);
          return piece(
              classPath.get(Integer.parseInt(indexAndOffset[0])),
              Long.parseLong(indexAndOffset[1]));
        });
  }

  /** Empty at the end. */
  private static byte[] piece(Path entry, long offset) throws StoreException {
    try {
      if (Files.isDirectory(entry)) {
        return offset == 0 ? codeIn(entry) : new byte[0];
      }
      try (InputStream in = Files.newInputStream(entry)) {
        in.skipNBytes(offset);
        return in.readNBytes(PIECE_BYTES);
      }
    } catch (IOException | UncheckedIOException e) {
      throw StoreException.invalid(
          entry.toString(),
          "cannot be read for the workers (%s). Leave the job's jars in place while it runs."
              .formatted(StoreException.summary(e)));
    }
  }

  /** A directory's classes and services, as a jar. Its other files may be settings with secrets. */
  private static byte[] codeIn(Path directory) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      Files.walkFileTree(
          directory.toRealPath(),
          new SimpleFileVisitor<>() {
            private final Path root = directory.toRealPath();

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes unused)
                throws IOException {
              String name = root.relativize(file).toString();
              if (name.endsWith(".class") || name.startsWith("META-INF/services/")) {
                jar.putNextEntry(new ZipEntry(name));
                Files.copy(file, jar);
              }
              return FileVisitResult.CONTINUE;
            }

            /** The client's class loader passes over it too. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException closed) {
              return FileVisitResult.CONTINUE;
            }
          });
    }
    return bytes.toByteArray();
  }

  static synchronized List<Path> fetch(ClientEnvironment client) throws StoreException {
    List<String> listed = client.<List<String>>query(LIST).ask("");
    List<Path> jars = FETCHED.get(listed);
    if (jars == null) {
      try {
        jars = download(listed, client.query(CONTENT));
      } catch (IOException e) {
        throw WorkerDirectory.unwritable(e);
      }
      FETCHED.put(listed, jars);
    }
    return jars;
  }

  /** The jars keep their names and their neighbours, which their manifests may refer to. */
  private static List<Path> download(List<String> listed, ClientEnvironment.Query<byte[]> content)
      throws IOException {
    Path root = Files.createTempDirectory(WorkerDirectory.get(), "jars");
    List<Path> jars = new ArrayList<>();
    for (int index = 0; index < listed.size(); index++) {
      String name = listed.get(index);
      Path jar = Path.of(root.toString(), name.endsWith(".jar") ? name : index + ".jar");
      Files.createDirectories(jar.getParent());
      try (OutputStream out = Files.newOutputStream(jar)) {
        long offset = 0;
        byte[] piece;
        do {
          piece = content.ask(index + " " + offset);
          out.write(piece);
          offset += piece.length;
        } while (piece.length > 0);
      }
      jars.add(jar);
    }
    return jars;
  }
}
