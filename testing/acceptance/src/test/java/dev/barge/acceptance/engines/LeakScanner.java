package dev.barge.acceptance.engines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Looks for a text in what a job leaves behind, and in what its processes show. */
final class LeakScanner {
  /** Code, which is made before any job and is large. */
  private static final String CODE =
      ".*\\.(jar|jsa|so|tar)|modules|.*_cache|barge-worker-\\p{XDigit}+";

  private LeakScanner() {}

  /** How the key in every ticket begins. */
  static String startOfTicketKey() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return Base64.getEncoder()
        .encodeToString(generator.generateKeyPair().getPrivate().getEncoded())
        .substring(0, 44);
  }

  /** The command lines and environments of processes. */
  static List<Path> shownBy(List<ProcessHandle> processes) {
    List<Path> files = new ArrayList<>();
    for (ProcessHandle process : processes) {
      files.add(Path.of("/proc/" + process.pid() + "/cmdline"));
      files.add(Path.of("/proc/" + process.pid() + "/environ"));
    }
    return files;
  }

  /** The files in these trees that hold the text. Files may come and go meanwhile. */
  static List<Path> find(String text, List<Path> trees) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path tree : trees) {
      Files.walkFileTree(
          tree,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
                throws IOException {
              if (attributes.isRegularFile() && !file.getFileName().toString().matches(CODE)) {
                try {
                  if (new String(Files.readAllBytes(file), ISO_8859_1).contains(text)) {
                    found.add(file);
                  }
                } catch (IOException e) {
                  return visitFileFailed(file, e);
                }
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException error)
                throws IOException {
              if (error instanceof NoSuchFileException || file.startsWith("/proc")) {
                return FileVisitResult.CONTINUE;
              }
              throw error;
            }
          });
    }
    return found;
  }
}
