package dev.barge.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A local directory. */
public final class LocalSite extends FileSite {
  private final Path root;

  public LocalSite(Path root) throws IOException {
    this.root = Files.createDirectories(root).toRealPath();
  }

  public Path path(String name) {
    return root.resolve(name);
  }

  @Override
  public String uri(String name) {
    return root + "/" + name;
  }

  @Override
  public void put(String name, byte[] bytes) throws IOException {
    Files.createDirectories(path(name).getParent());
    Files.write(path(name), bytes);
  }

  @Override
  public void makeDirectory(String name) throws IOException {
    Files.createDirectories(path(name));
  }

  @Override
  public byte[] bytes(String name) throws IOException {
    return Files.readAllBytes(path(name));
  }

  @Override
  public List<String> names() throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.skip(1).map(this::name).toList();
    }
  }

  private String name(Path path) {
    return root.relativize(path) + (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) ? "/" : "");
  }

  @Override
  public String mode(String name) throws IOException {
    return Integer.toOctalString((Integer) Files.getAttribute(path(name), "unix:mode") & 0777);
  }

  @Override
  public void setMode(String name, String mode) throws IOException {
    Files.setAttribute(path(name), "unix:mode", Integer.parseInt(mode, 8));
  }

  /** Makes what Java cannot, such as a pipe or a name that is not text. */
  public void shell(String script) throws IOException, InterruptedException {
    Process shell = new ProcessBuilder("sh", "-c", script).directory(root.toFile()).start();
    assertThat(shell.waitFor()).as(script).isZero();
  }
}
