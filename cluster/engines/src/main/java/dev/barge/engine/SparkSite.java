package dev.barge.engine;

import dev.barge.shim.ApplicationSpec;
import dev.barge.shim.SecretKeys;
import dev.barge.store.Settings;
import dev.barge.store.SiteFiles;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * The configuration directories that spark-submit gets in place of the user's. On YARN, Spark sends
 * every file of Hadoop's directories, and the XML of its own, to staging and to each node.
 */
final class SparkSite {
  private static final String SPARKS = "SPARK_CONF_DIR";

  /** In the order of Spark's class path. */
  private final List<Directory> directories = new ArrayList<>();

  /** What a variable names: its XML files' settings by file name, and all else that is in it. */
  private record Directory(
      String variable, Map<String, Map<String, String>> xml, List<Path> others) {
    Stream<Map.Entry<String, String>> settings() {
      return xml.values().stream().flatMap(file -> file.entrySet().stream());
    }
  }

  SparkSite(Path sparkSubmit, Settings settings) throws StoreException {
    String sparks = settings.environment(SPARKS);
    read(SPARKS, sparks != null ? sparks : usualDirectory(sparkSubmit));
    read("HADOOP_CONF_DIR", settings.siteDirectory());
    read("YARN_CONF_DIR", settings.environment("YARN_CONF_DIR"));
  }

  private static String usualDirectory(Path sparkSubmit) throws StoreException {
    try {
      return sparkSubmit.toRealPath().resolve("../../conf").normalize().toString();
    } catch (IOException e) {
      throw StoreException.explaining(sparkSubmit.toString(), e);
    }
  }

  private void read(String variable, @Nullable String path) throws StoreException {
    if (path == null || !Files.isDirectory(Path.of(path))) {
      return;
    }
    Directory directory = new Directory(variable, new HashMap<>(), new ArrayList<>());
    try (Stream<Path> files = Files.list(Path.of(path).toAbsolutePath())) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        if (!name.endsWith(".xml")) {
          directory.others().add(file);
        } else if (Files.isRegularFile(file) && Files.isReadable(file)) {
          Map<String, String> settings = settingsIn(file);
          if (!settings.isEmpty()) {
            directory.xml().put(name, settings);
          }
        }
      }
    } catch (IOException e) {
      throw StoreException.explaining(path, e);
    }
    directories.add(directory);
  }

  private static Map<String, String> settingsIn(Path file) throws StoreException {
    try {
      return ServiceLoader.load(SiteFiles.Loader.class).iterator().next().readAsWritten(file);
    } catch (StoreException e) {
      // Other XML may be a scheduler's or a logger's.
      if (file.toString().endsWith("-site.xml")) {
        throw e;
      }
      return Map.of();
    }
  }

  /**
   * Writes the copies, points the environment at them, and puts what they lack in the spec. Returns
   * the private directory that holds them.
   */
  Path write(ApplicationSpec spec, Map<String, String> environment) throws StoreException {
    Map<String, String> given = new HashMap<>(spec.defaults);
    given.putAll(spec.settings);
    SecretKeys secrets =
        new SecretKeys(directories.stream().flatMap(Directory::settings).toList(), given);
    try {
      Path root = Files.createTempDirectory("barge-site-");
      spec.siteCopies = root.toString();
      for (Directory directory : directories) {
        List<Map.Entry<String, String>> withheld =
            directory.settings().filter(setting -> secrets.contains(setting.getKey())).toList();
        withheld.forEach(
            secret -> spec.siteSecrets.putIfAbsent(secret.getKey(), secret.getValue()));
        if (!withheld.isEmpty() || !directory.variable().equals(SPARKS)) {
          environment.put(directory.variable(), copy(directory, root, secrets).toString());
        }
      }
      return root;
    } catch (IOException | XMLStreamException e) {
      throw StoreException.failed(
          System.getProperty("java.io.tmpdir"),
          "cannot take Spark's copy of the site files: " + StoreException.summary(e) + ".",
          e);
    }
  }

  /** Hadoop's other files are scripts and keys, which Spark would stage and does not need. */
  private static Path copy(Directory directory, Path root, SecretKeys secrets)
      throws IOException, XMLStreamException {
    Path copy = Files.createDirectory(root.resolve(directory.variable()));
    for (Map.Entry<String, Map<String, String>> file : directory.xml().entrySet()) {
      writeXml(copy.resolve(file.getKey()), file.getValue(), secrets);
    }
    if (directory.variable().equals(SPARKS)) {
      for (Path other : directory.others()) {
        Files.createSymbolicLink(copy.resolve(other.getFileName()), other);
      }
    }
    return copy;
  }

  private static void writeXml(Path file, Map<String, String> settings, SecretKeys secrets)
      throws IOException, XMLStreamException {
    try (Writer out = Files.newBufferedWriter(file)) {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartElement("configuration");
      for (Map.Entry<String, String> setting : settings.entrySet()) {
        if (!secrets.contains(setting.getKey())) {
          xml.writeStartElement("property");
          writeElement(xml, "name", setting.getKey());
          writeElement(xml, "value", setting.getValue());
          xml.writeEndElement();
        }
      }
      xml.writeEndElement();
      xml.flush();
    }
  }

  private static void writeElement(XMLStreamWriter xml, String name, String text)
      throws XMLStreamException {
    xml.writeStartElement(name);
    xml.writeCharacters(text);
    xml.writeEndElement();
  }

  static void remove(Path copies) {
    try {
      Directories.delete(copies);
    } catch (IOException | UncheckedIOException e) {
      // The driver removes them too, and they hold no secret.
    }
  }
}
