package dev.barge.acceptance.dialects;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.HadoopConfDir;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.testkit.site.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;

/** Runs the other tools' command lines as on a gateway of the shared HDFS. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public abstract class DialectFixture extends SiteFixture {
  /** What core-site.xml holds. */
  final Map<String, String> coreSite =
      new HashMap<>(Map.of("fs.defaultFS", Servers.hdfs().uri().toString()));

  final Map<String, String> variables = new HashMap<>();

  /** The dialect's name. */
  abstract String tool();

  Path siteDirectory() throws IOException {
    return Files.createDirectories(scratch.resolve("hadoop"));
  }

  @Override
  protected Barge barge() {
    try {
      return super.barge()
          .with("PWD", scratch.toString())
          .with("HADOOP_CONF_DIR", HadoopConfDir.write(siteDirectory(), coreSite))
          .with(variables);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Run run(String... arguments) {
    return barge().run(command(tool(), arguments));
  }

  /** The native command, with no settings of test servers in it. */
  String explain(String... arguments) {
    return barge().run(words(List.of(tool(), "--explain"), arguments)).exits(0).out().strip();
  }

  public static String[] words(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }

  /** Runs one of the distribution's launchers with the originals' names. */
  Run launch(String launcher, String... arguments) {
    return start(launcher, arguments).await();
  }

  Barge.Started start(String launcher, String... arguments) {
    String path =
        Path.of("../../app/cli/target/barge/legacy", launcher).toAbsolutePath().toString();
    return barge().start(List.of(path), List.of(arguments));
  }

  /** Writes a file in the working directory, and returns its name. */
  String save(String name, String text) throws IOException {
    Files.createDirectories(scratch.resolve(name).getParent());
    Files.writeString(scratch.resolve(name), text);
    return name;
  }
}
