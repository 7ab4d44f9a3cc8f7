package dev.barge.bench.tool;

import dev.barge.testkit.Programs;
import java.io.IOException;
import java.util.function.BiFunction;

/** A program that copies. */
public interface Tool {
  /** Its name in options, goals and the table. */
  String name();

  /** Finds or builds the program, untimed, and returns its version. */
  String prepare() throws IOException, InterruptedException;

  Command command(Copy copy, S3Access s3);

  /** The same tool, started in another way. */
  default Tool runAs(BiFunction<Copy, S3Access, Command> commands) {
    return runAs(name(), commands);
  }

  /** The same, under a name of its own. */
  default Tool runAs(String name, BiFunction<Copy, S3Access, Command> commands) {
    Tool tool = this;
    return new Tool() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public String prepare() throws IOException, InterruptedException {
        return tool.prepare();
      }

      @Override
      public Command command(Copy copy, S3Access s3) {
        return commands.apply(copy, s3);
      }
    };
  }

  /** Where a program from conda-forge is. */
  static String installed(String program) throws IOException {
    return Programs.find(program)
        .orElseThrow(
            () ->
                new IOException(
                    program
                        + " is not on the PATH or in .tools/bin. Get it from conda-forge, or leave it out with --tools."))
        .toString();
  }
}
