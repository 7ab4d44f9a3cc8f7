package dev.barge.cli.manifest;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.barge.core.browse.Browser;
import dev.barge.core.select.ListFile;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** The list of files that S3DistCp keeps between runs: gzip, with a JSON object a line. */
public final class S3DistCpManifest {
  private static final int GZIP_START = 0x1f;

  private final Map<String, Line> byName = new LinkedHashMap<>();

  /** A file at {@code directory/name}. */
  public record Line(String directory, String name, long size) {
    public void writeTo(OutputStream stream) throws IOException {
      new JsonObject()
          .put("path", directory + "/" + name)
          .put("baseName", name)
          .put("srcDir", directory)
          .put("size", size)
          .writeLine(stream);
    }
  }

  private S3DistCpManifest() {}

  /** Takes the text unpacked too. Of two lines with one name, the later counts. */
  public static S3DistCpManifest read(Browser stores, Location file) throws StoreException {
    return stores.read(file, content -> read(file.toString(), content));
  }

  static S3DistCpManifest read(String name, InputStream content) throws IOException {
    BufferedInputStream bytes = new BufferedInputStream(content);
    bytes.mark(1);
    boolean packed = bytes.read() == GZIP_START;
    bytes.reset();
    S3DistCpManifest manifest = new S3DistCpManifest();
    ListFile.of(name, packed ? new GZIPInputStream(bytes) : bytes).readLines(manifest::add);
    return manifest;
  }

  private void add(String text) throws StoreException {
    try {
      JsonObject fields = JsonObject.parse(text);

      String name = fields.text("baseName").replaceFirst("^/", "");
      String path = fields.text("path");
      if (name.isEmpty() || !path.endsWith("/" + name)) {
        throw new IOException("\"path\" does not end in \"baseName\"");
      }
      if (fields.number("size") < 0) {
        throw new IOException("\"size\" is negative");
      }
      String directory = path.substring(0, path.length() - name.length() - 1);
      byName.put(name, new Line(directory.intern(), name, fields.number("size")));
    } catch (IOException e) {
      throw StoreException.invalid(
          "",
          "is no line of an S3DistCp manifest: "
              + (e instanceof JsonProcessingException
                  ? "it is not one JSON object"
                  : e.getMessage())
              + ". Correct it, or remove it.");
    }
  }

  public Collection<Line> lines() {
    return byName.values();
  }

  public Map<String, Long> sizes() {
    Map<String, Long> sizes = new HashMap<>();
    byName.forEach((name, line) -> sizes.put(name, line.size()));
    return sizes;
  }

  /** The names of the files that are in this directory. */
  public List<String> namesIn(Location directory) throws StoreException {
    Map<String, Boolean> isIt = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (Line line : lines()) {
      if (isIt.computeIfAbsent(
          line.directory(), text -> isSame(Location.parse(text + "/", new Secrets()), directory))) {
        names.add(line.name());
      }
    }
    if (names.isEmpty() && !byName.isEmpty()) {
      String first = lines().iterator().next().directory();
      throw StoreException.invalid(
          "--take-listed",
          "lists nothing in " + directory + ". Its first file is in " + first + ".");
    }
    return names;
  }

  /** A path with no scheme is of whichever file system was the default. */
  private static boolean isSame(Location listed, Location directory) {
    boolean anyStore =
        isPlain(listed) && (isPlain(directory) || listed.scheme().equals(Location.NO_SCHEME));
    return bare(listed).equals(bare(directory))
        && (anyStore
            || (listed.scheme().equals(directory.scheme())
                && listed.authority().equals(directory.authority())));
  }

  private static boolean isPlain(Location location) {
    return location.scheme().equals(Location.NO_SCHEME) || location.scheme().equals("file");
  }

  private static String bare(Location location) {
    return ("/" + location.path() + "/").replaceAll("/+", "/");
  }
}
