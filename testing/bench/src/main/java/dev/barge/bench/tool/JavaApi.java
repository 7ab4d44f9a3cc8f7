package dev.barge.bench.tool;

import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.store.StoreException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A program that calls Barge's API, in a JVM with no options. */
public final class JavaApi implements Tool {
  public static final String NAME = "API";

  private final Path checkout;

  public JavaApi(Path checkout) {
    this.checkout = checkout;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() throws IOException, InterruptedException {
    return "the API of " + new Barge(checkout).prepare();
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    String program = Program.class.getProtectionDomain().getCodeSource().getLocation().getPath();
    return Command.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            checkout.resolve("app/cli/target/barge/lib/*") + File.pathSeparator + program,
            Program.class.getName(),
            copy.source().toString(),
            copy.target().toString(),
            copy.scratch().toString())
        .with(s3.awsVariables());
  }

  /** Takes a source, a target and a state directory. */
  public static final class Program {
    private Program() {}

    public static void main(String[] arguments) throws StoreException {
      Job job =
          Job.copy(List.of(arguments[0]), arguments[1])
              .stateDirectory(Path.of(arguments[2]))
              .build();
      boolean succeeded;
      try (Execution execution = new Execution(job, new Listener() {})) {
        succeeded = execution.run().succeeded();
      }
      System.exit(succeeded ? 0 : 1);
    }
  }
}
