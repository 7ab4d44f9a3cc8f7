package dev.barge.bench.tool;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** This checkout's Barge, with default settings. */
public final class Barge implements Tool {
  public static final String NAME = "Barge";

  private final String launcher;

  public Barge(Path checkout) {
    this.launcher = checkout.resolve("barge").toString();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String prepare() throws IOException, InterruptedException {
    // The launcher builds if it must, and even a quiet Maven may print a colour reset.
    List<String> lines = Command.of(launcher, "--version").output();
    return lines.isEmpty() ? NAME : lines.get(lines.size() - 1).replace("\033[0m", "");
  }

  @Override
  public Command command(Copy copy, S3Access s3) {
    return command(List.of(), copy, s3);
  }

  public Command on(
      String engine, int workers, int containerMib, List<String> options, Copy copy, S3Access s3) {
    List<String> all = new ArrayList<>(options);
    all.addAll(
        List.of(
            "--engine=" + engine,
            "--client-address=127.0.0.1",
            "--workers=" + workers,
            "--worker-memory=" + containerMib + "MiB"));
    return command(all, copy, s3);
  }

  private Command command(List<String> options, Copy copy, S3Access s3) {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of(copy.source().toString(), copy.target().toString()));
    return job(launcher, "cp", copy.scratch(), arguments.toArray(String[]::new))
        .with(s3.awsVariables());
  }

  /** A copy that prints its summary as JSON. The options say how to reach the stores. */
  public Command copy(String source, String target, List<String> options, Path state) {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("--json", source, target));
    return job(launcher, "cp", state, arguments.toArray(String[]::new));
  }

  /** The same for a mirror. */
  public Command mirror(String source, String target, List<String> options, Path state) {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("--json", source, target));
    return job(launcher, "mirror", state, arguments.toArray(String[]::new));
  }

  /** Any command, from its name on. */
  public Command any(List<String> words, Path state) {
    return job(
        launcher, words.get(0), state, words.subList(1, words.size()).toArray(String[]::new));
  }

  public Command list(Copy copy, S3Access s3) {
    return any(List.of("ls", "-R", copy.source().toString()), copy.scratch())
        .with(s3.awsVariables());
  }

  static Command job(String launcher, String command, Path state, String... arguments) {
    return Command.of(arguments)
        .under(launcher, command)
        .with(Map.of("BARGE_STATE_DIR", state.toString()));
  }
}
