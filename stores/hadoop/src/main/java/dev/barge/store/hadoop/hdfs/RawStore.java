package dev.barge.store.hadoop.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Attributes;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Preserved;
import dev.barge.store.Receipt;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Upload;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hdfs.protocol.EncryptionZone;
import org.jspecify.annotations.Nullable;

/**
 * A namespace as /.reserved/raw shows it: encrypted files are their ciphertext, and their keys are
 * extended attributes. HDFS decrypts a file only inside a zone, and with that zone's key, but lets
 * one be written anywhere. So each file is told the name of its key, and goes nowhere else.
 */
final class RawStore extends HdfsStore {
  private static final String TOP = ".reserved/raw";

  /** Makes a directory a zone. HDFS never removes it, and a new value would lock the files out. */
  private static final String ZONE = "raw.hdfs.crypto.encryption.zone";

  /** The name of the key of a file's zone. It travels with the attributes, and is never stored. */
  private static final String KEY_NAME = "raw.barge.zone.key";

  private final HdfsClient client;
  private final HdfsStore ordinary;

  RawStore(HdfsClient client, HdfsStore ordinary) {
    super(client);
    this.client = client;
    this.ordinary = ordinary;
  }

  static boolean holds(String path) {
    return (path + "/").startsWith(TOP + "/");
  }

  /** Takes an absolute path, and gives one. */
  static String ordinaryPath(String path) {
    return holds(path.substring(1)) ? path.substring(1 + TOP.length()) : path;
  }

  @Override
  public Traits traits() {
    return super.traits().with(Flag.CIPHERTEXT);
  }

  @Override
  public Store seenFrom(Location location) throws StoreException {
    return holds(resolve(location.path())) ? super.seenFrom(location) : ordinary.seenFrom(location);
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    Attributes found = super.attributes(entry, wanted);
    if (!entry.isFile() || !found.preserved().has(Attribute.XATTR)) {
      return found;
    }
    Map<String, byte[]> xattrs = xattrs(found);
    String key = keyAt(entry.path());
    if (!key.isEmpty()) {
      xattrs.put(KEY_NAME, key.getBytes(UTF_8));
    }
    // A file that took its name meanwhile has another key.
    confirmUnchanged(entry);
    return with(found, xattrs);
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes values) throws StoreException {
    return super.setAttributes(
        entry, entry.isDirectory() ? forDirectory(entry, values) : forFile(entry.path(), values));
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    return super.write(admit(file), content);
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return super.begin(admit(file));
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return super.resume(admit(file), token, parts);
  }

  private NewFile admit(NewFile file) throws StoreException {
    return new NewFile(
        file.path(),
        file.size(),
        forFile(file.path(), file.attributes()),
        file.owner(),
        file.durable(),
        file.precondition());
  }

  /** Barge's own files, such as locks, come with no extended attributes. */
  private Attributes forFile(String path, Attributes values) throws StoreException {
    if (!values.preserved().has(Attribute.XATTR)) {
      return values;
    }
    Map<String, byte[]> xattrs = xattrs(values);
    byte[] name = xattrs.remove(KEY_NAME);
    String wanted = name == null ? "" : new String(name, UTF_8);
    String here = keyAt(Names.parent(path));
    if (!here.equals(wanted)) {
      throw StoreException.failed(
          uri(path),
          "would be in %s, but its source is in %s. %s by the ordinary paths."
              .formatted(
                  describe(here),
                  describe(wanted),
                  wanted.isEmpty()
                      ? "To encrypt it, copy it"
                      : "Make a zone with that key there (hdfs crypto -createZone), or copy it"));
    }
    return with(values, xattrs);
  }

  private static String describe(String key) {
    return key.isEmpty() ? "no encryption zone" : "a zone with the key \"" + key + "\"";
  }

  /** A zone stays as it is, and as with hdfs crypto, only an empty directory becomes one. */
  private Attributes forDirectory(Entry directory, Attributes values) throws StoreException {
    if (!values.preserved().has(Attribute.XATTR)) {
      return values;
    }
    Map<String, byte[]> xattrs = xattrs(values);
    byte[] zone = xattrs(super.attributes(directory, Set.of(Attribute.XATTR))).get(ZONE);
    if (zone != null) {
      xattrs.put(ZONE, zone);
    } else if (xattrs.containsKey(ZONE) && !isUnused(directory.path())) {
      throw StoreException.failed(
          uri(directory.path()),
          "is not empty, and so cannot become an encryption zone like its source. Copy to a new"
              + " directory.");
    }
    return with(values, xattrs);
  }

  private boolean isUnused(String directory) throws StoreException {
    return !Listing.anyMatch(
        children(directory), entry -> !Names.last(entry.path()).startsWith(".barge-"));
  }

  /** Empty outside any zone. */
  private String keyAt(String path) throws StoreException {
    return client
        .call(path, () -> Optional.ofNullable(client.getEZForPath(HdfsClient.absolute(path))))
        .map(EncryptionZone::getKeyName)
        .orElse("");
  }

  private static Map<String, byte[]> xattrs(Attributes values) {
    return new HashMap<>(AttributeText.xattrs(values.preserved().required(Attribute.XATTR)));
  }

  private static Attributes with(Attributes values, Map<String, byte[]> xattrs) {
    Preserved preserved = values.preserved();
    return values.preserving(preserved.with(Attribute.XATTR, AttributeText.ofXattrs(xattrs)));
  }

  /** The trash is laid out by the ordinary paths. */
  @Override
  public void trash(Entry file) throws StoreException {
    ordinary.trash(file.at(ordinaryPath("/" + file.path()).substring(1)));
  }
}
