package dev.barge.bench.tool;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** rclone, tuned for a distant server. */
public final class Rclone implements Tool {
  public static final String NAME = "rclone";

  public static final String UNCHECKED = "rclone-unchecked";

  private static final List<String> TUNING =
      List.of(
          "--transfers=128",
          "--checkers=32",
          "--fast-list",
          "--s3-no-head",
          "--s3-no-check-bucket",
          // Otherwise each download starts with a HEAD for the modification time.
          "--use-server-modtime",
          "--s3-chunk-size=16M",
          "--s3-upload-cutoff=32M",
          "--s3-upload-concurrency=16",
          "--multi-thread-cutoff=32M",
          "--multi-thread-streams=16");

  private String program = NAME;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() throws IOException, InterruptedException {
    program = Tool.installed(NAME);
    return Command.of(program, "version", "--config=/dev/null").output().get(0);
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    return copy(copy, s3);
  }

  /** With its checksums off, which spares it an MD5 of every byte. */
  public Tool unchecked() {
    return runAs(
        UNCHECKED, (copy, s3) -> copy(copy, s3, "--ignore-checksum", "--s3-disable-checksum"));
  }

  private Command copy(Copy copy, S3Access s3, String... options) {
    return any(copy.oneFile() ? "copyto" : "copy", copy, s3, options);
  }

  /** A command that takes a source and a target. */
  public Command any(String verb, Copy copy, S3Access s3, String... options) {
    List<String> words =
        new ArrayList<>(List.of(verb, remote(copy.source()), remote(copy.target())));
    words.addAll(TUNING);
    words.addAll(List.of(options));
    if (copy.rerun()) {
      // The server's time is that of the upload, so it can only be asked to be the later one.
      words.add("--update");
    }
    return run(words, copy, s3);
  }

  public Command list(Copy copy, S3Access s3, String... options) {
    List<String> words = new ArrayList<>(List.of("lsf", "-R", remote(copy.source())));
    words.addAll(List.of(options));
    return run(words, copy, s3);
  }

  private Command run(List<String> words, Copy copy, S3Access s3) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                program,
                "--config=/dev/null",
                "--cache-dir=" + copy.scratch(),
                "--ca-cert=" + s3.certificate().pemFile(),
                "--s3-provider=Minio",
                "--s3-endpoint=" + s3.endpoint(),
                "--s3-region=" + s3.region(),
                "--hdfs-username=" + System.getProperty("user.name")));
    arguments.addAll(words);
    return new Command(
        Map.of(
            "RCLONE_S3_ACCESS_KEY_ID", s3.accessKey(),
            "RCLONE_S3_SECRET_ACCESS_KEY", s3.secretKey()),
        arguments);
  }

  private static String remote(URI uri) {
    return switch (uri.getScheme()) {
      case "s3" -> ":s3:" + uri.getAuthority() + uri.getPath();
      case "hdfs" -> ":hdfs,namenode=\"" + uri.getAuthority() + "\":" + uri.getPath();
      default -> uri.getPath();
    };
  }
}
