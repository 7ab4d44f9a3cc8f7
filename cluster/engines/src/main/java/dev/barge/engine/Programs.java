package dev.barge.engine;

import dev.barge.shim.OutputTail;
import dev.barge.shim.Processes;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds and runs the programs of this machine. */
final class Programs {
  private Programs() {}

  /** Looks in {@code bin} of the directory that the variable names, or if none on the PATH. */
  static @Nullable Path find(String name, String homeVariable, Settings settings)
      throws StoreException {
    String home = settings.environment(homeVariable);
    if (home != null) {
      Path program = Path.of(home, "bin", name).toAbsolutePath();
      if (!isProgram(program)) {
        throw StoreException.invalid(
            homeVariable,
            "is " + home + ", which has no bin/" + name + ". Correct it or unset it.");
      }
      return program;
    }
    String path = Objects.requireNonNullElse(settings.environment("PATH"), "");
    for (String directory : path.split(File.pathSeparator, -1)) {
      Path program = Path.of(directory, name);
      if (program.isAbsolute() && isProgram(program)) {
        return program;
      }
    }
    return null;
  }

  static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }

  /** Fails, with the end of its output, unless it succeeds. */
  static void run(Path directory, List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().keySet().removeAll(List.of("TAR_OPTIONS", "JAVA_TOOL_OPTIONS"));
    OutputTail output = new OutputTail();
    if (!Processes.run(builder, output::add)) {
      throw new IOException(command.get(0) + " failed: " + output.toString().strip());
    }
  }
}
