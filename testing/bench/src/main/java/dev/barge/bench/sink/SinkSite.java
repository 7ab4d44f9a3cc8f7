package dev.barge.bench.sink;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.LocalSite;
import dev.barge.bench.data.S3Site;
import dev.barge.bench.data.Site;
import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.MessageDigests;
import dev.barge.store.RequestGate;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;

/** The sink's bucket. What is loaded gets the MD5 and the CRC32C that Amazon would have for it. */
record SinkSite(NavigableMap<String, Stored> objects, Path root) implements Site {
  @Override
  public URI uri(String path) {
    return URI.create("s3://" + S3Site.BUCKET + "/" + path);
  }

  @Override
  public void write(String directory, DataFile file) throws IOException {
    String key = directory + "/" + file.name();
    if (file.size() > 0) {
      new LocalSite(root).write(directory, file);
    }
    MessageDigest md5 = MessageDigests.named(Algorithm.MD5.name());
    Stored read = Stored.drain(new DigestInputStream(file.open(), md5), file.size());
    String etag = HexFormat.of().formatHex(md5.digest());
    objects.put(key, new Stored(read.size(), read.crc32c(), etag, root.resolve(key)));
  }

  @Override
  public Map<String, Listed> list(String directory) {
    Map<String, Listed> files = new HashMap<>();
    below(directory)
        .forEach(
            (key, object) -> {
              if (!key.endsWith("/")) {
                files.put(key.substring(directory.length() + 1), new Listed(object.size(), 0));
              }
            });
    return files;
  }

  @Override
  public InputStream open(String path) throws IOException {
    Stored object = objects.get(path);
    if (object == null || object.content() == null) {
      throw new FileNotFoundException("The sink has no bytes of " + path);
    }
    return Files.newInputStream(object.content());
  }

  @Override
  public boolean holds(String directory, DataFile file) throws IOException {
    Stored object = objects.get(directory + "/" + file.name());
    return object != null
        && object.crc32c().equals(Checksum.crc32cOf(file.open(), file.size(), RequestGate.OPEN));
  }

  @Override
  public void remove(String directory) throws IOException {
    below(directory).clear();
    new LocalSite(root).remove(directory);
  }

  private Map<String, Stored> below(String directory) {
    return objects.subMap(directory + "/", directory + "/" + Character.MAX_VALUE);
  }
}
