package dev.barge.bench.tool;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The AWS command with its native client, which sends and checks checksums too. */
public final class AwsCli implements Tool {
  public static final String NAME = "aws";

  private static final String SETTINGS =
      """
      [default]
      s3 =
        preferred_transfer_client = crt
        multipart_chunksize = 16MB
        target_bandwidth = 25Gb/s
      """;

  private final Path program;
  private final Path settings;

  public AwsCli(Path checkout, Path work) {
    // It is not looked for on the PATH, where version 1 is common.
    this.program = checkout.resolve(".tools/awscli/bin/aws");
    this.settings = work.resolve("aws-config");
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() throws IOException, InterruptedException {
    if (!Files.isExecutable(program)) {
      throw new IOException(
          program + " is missing. Get awscli from conda-forge, or leave it out with --tools.");
    }
    Files.writeString(settings, SETTINGS);
    return Command.of(program.toString(), "--version").output().get(0).replaceFirst(" .*", "");
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    List<String> words = new ArrayList<>(List.of(program.toString(), "s3", "cp"));
    if (!copy.oneFile()) {
      words.add("--recursive");
    }
    words.addAll(
        List.of(
            "--only-show-errors",
            "--no-guess-mime-type",
            operand(copy.source()),
            operand(copy.target())));
    return Command.of(words.toArray(String[]::new))
        .with(s3.awsVariables())
        .with(Map.of("AWS_CONFIG_FILE", settings.toString()));
  }

  private static String operand(URI uri) {
    return uri.getScheme().equals("s3") ? uri.toString() : uri.getPath();
  }
}
