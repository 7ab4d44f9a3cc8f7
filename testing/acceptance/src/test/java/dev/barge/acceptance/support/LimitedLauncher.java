package dev.barge.acceptance.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Launches Barge under low limits. Where the tests run as root, it runs as a user id that has no
 * name and no other process. Elsewhere threads are not limited, since the tests' own would count.
 */
public final class LimitedLauncher {
  private final Barge barge;
  private final Path scratch;
  private final int user = ThreadLocalRandom.current().nextInt(100_000, 2_000_000);
  private int files = 128;
  private int threads = 60;

  public LimitedLauncher(Barge barge, Path scratch) {
    this.barge =
        barge
            .with("HADOOP_USER_NAME", System.getProperty("user.name"))
            .with("TMPDIR", scratch.toString());
    this.scratch = scratch;
  }

  public boolean changesUser() throws IOException {
    return Files.getAttribute(scratch, "unix:uid").equals(0)
        && isOpenToAll(Barge.HOME)
        && isOpenToAll(scratch.getParent())
        && isOpenToAll(Path.of(System.getProperty("java.home")));
  }

  private static boolean isOpenToAll(Path directory) throws IOException {
    return directory == null
        || (Files.getPosixFilePermissions(directory).contains(PosixFilePermission.OTHERS_EXECUTE)
            && isOpenToAll(directory.getParent()));
  }

  public LimitedLauncher to(int files, int threads) {
    this.files = files;
    this.threads = threads;
    return this;
  }

  public Run run(String... arguments) throws IOException {
    return start(arguments).await();
  }

  public Barge.Started start(String... arguments) throws IOException {
    List<String> program = new ArrayList<>(List.of("prlimit", "--nofile=" + files));
    if (changesUser()) {
      handOverScratch();
      program.addAll(
          List.of(
              "--nproc=" + threads,
              "setpriv",
              "--reuid=" + user,
              "--regid=" + user,
              "--clear-groups"));
    }
    program.add(Barge.HOME.resolve("bin/barge").toString());
    return barge.start(program, List.of(arguments));
  }

  private void handOverScratch() throws IOException {
    Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxrwxrwx"));
    try (Stream<Path> all = Files.walk(scratch)) {
      for (Path path : all.skip(1).toList()) {
        Files.setAttribute(path, "unix:uid", user);
      }
    }
  }
}
