package dev.barge.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.hadoop.fs.FileSystem;

/** Hadoop file systems over local disk, compiled into jars that are on no class path. */
public final class StandInJars {
  private StandInJars() {}

  /** Makes shelf.jar, and jindo.jar, which stands in for JindoSDK and needs the other. */
  public static void buildIn(Path directory) throws IOException {
    int exit =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-cp",
                FileSystem.class.getProtectionDomain().getCodeSource().getLocation().getPath(),
                "-d",
                directory.toString(),
                unpack("ShelfFileSystem.java", directory),
                unpack("JindoOssFileSystem.java", directory));
    if (exit != 0) {
      throw new IOException("The stand-in file systems do not compile");
    }
    Path services = Files.createDirectories(directory.resolve("META-INF/services"));
    Files.writeString(
        services.resolve(FileSystem.class.getName()), "example.shelf.ShelfFileSystem\n");
    pack(directory, "shelf.jar", "example", "META-INF");
    pack(directory, "jindo.jar", "com");
  }

  private static String unpack(String name, Path directory) throws IOException {
    try (InputStream in = StandInJars.class.getResourceAsStream("/filesystems/" + name)) {
      Files.copy(Objects.requireNonNull(in), directory.resolve(name));
    }
    return directory.resolve(name).toString();
  }

  private static void pack(Path built, String name, String... directories) throws IOException {
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(built.resolve(name)))) {
      for (String directory : directories) {
        try (Stream<Path> files = Files.walk(built.resolve(directory))) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            jar.putNextEntry(new JarEntry(built.relativize(file).toString()));
            Files.copy(file, jar);
          }
        }
      }
    }
  }
}
