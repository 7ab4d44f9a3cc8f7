package dev.barge.bench.tool;

import java.io.IOException;
import java.net.URI;

/** s5cmd, tuned for a distant server. */
public final class S5cmd implements Tool {
  public static final String NAME = "s5cmd";

  private String program = NAME;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() throws IOException, InterruptedException {
    program = Tool.installed(NAME);
    return NAME + " " + Command.of(program, "version").output().get(0);
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    return Command.of(
            program,
            "--endpoint-url=" + s3.endpoint(),
            "--log=error",
            "--numworkers=256",
            "cp",
            "--part-size=16",
            "--concurrency=" + (copy.oneFile() ? 64 : 16),
            // Otherwise it reads the start of each file to guess.
            "--content-type=application/octet-stream",
            operand(copy.source()) + (copy.oneFile() ? "" : "/*"),
            operand(copy.target()) + (copy.oneFile() ? "" : "/"))
        .with(s3.awsVariables());
  }

  private static String operand(URI uri) {
    return (uri.getScheme().equals("s3") ? uri.toString() : uri.getPath()).replaceFirst("/$", "");
  }
}
