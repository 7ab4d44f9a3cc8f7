package dev.barge.acceptance.support;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Writes Hadoop's configuration file. */
public final class HadoopConfDir {
  private HadoopConfDir() {}

  /** Returns the value for {@code HADOOP_CONF_DIR}. */
  public static String write(Path directory, Map<String, String> settings) throws IOException {
    Configuration configuration = new Configuration(false);
    settings.forEach(configuration::set);
    try (OutputStream out = Files.newOutputStream(directory.resolve("core-site.xml"))) {
      configuration.writeXml(out);
    }
    return directory.toString();
  }
}
