package dev.barge.testkit.store;

import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * A new directory in any store, reached through Barge itself, for stores that have no other client
 * here.
 */
public final class StoreSite extends Site implements AutoCloseable {
  private final String uri;
  private final Map<String, String> settings;
  private final Map<String, String> environment;
  private final Store store;
  private final String root;

  public StoreSite(String parent, Map<String, String> settings, Map<String, String> environment)
      throws IOException {
    this.uri = Names.asDirectory(parent) + "barge-contract-" + UUID.randomUUID() + "/";
    this.settings = settings;
    this.environment = environment;
    Secrets secrets = new Secrets();
    Location location = Location.parse(uri, secrets);
    Settings all = new Settings(Map.of(), settings, environment, secrets);
    store = Providers.of(location, all).open(location, all);
    root = Names.asDirectory(store.resolve(location.path()));
    if (store.traits().realDirectories()) {
      store.createDirectory(root, null);
    }
  }

  @Override
  public String uri(String name) {
    return uri + name;
  }

  @Override
  public Map<String, String> settings() {
    return settings;
  }

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public void put(String name, byte[] bytes) throws IOException {
    if (store.traits().realDirectories()) {
      makeDirectory(Names.parent(name));
    }
    store.write(
        new NewFile(root + name, bytes.length, Attributes.of(null), "0".repeat(16), false),
        Payload.of(bytes));
  }

  @Override
  public void makeDirectory(String name) throws IOException {
    store.createDirectory(root + name, null);
  }

  @Override
  public byte[] bytes(String name) throws IOException {
    Entry file = Objects.requireNonNull(store.stat(root + name), name);
    byte[] bytes = new byte[Math.toIntExact(file.size())];
    try (Download download = store.read(file, ByteRange.whole(file))) {
      for (int filled = 0; filled < bytes.length; ) {
        int count = download.read(bytes, filled, bytes.length - filled);
        if (count < 0) {
          throw new IOException(uri(name) + " ends early");
        }
        filled += count;
      }
    }
    return bytes;
  }

  @Override
  public List<String> names() throws IOException {
    List<String> names = new ArrayList<>();
    addNames(root, names);
    return names;
  }

  private void addNames(String directory, List<String> names) throws IOException {
    boolean byLevel = store.traits().realDirectories();
    try (Listing listing =
        byLevel ? store.children(directory) : store.as(KeyAccess.class).keys(directory, "")) {
      for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
        for (Entry entry : page) {
          if (!entry.path().equals(directory)) {
            names.add(entry.path().substring(root.length()));
            if (byLevel && entry.isDirectory()) {
              addNames(entry.path(), names);
            }
          }
        }
      }
    }
  }

  /** Removes the directory and all that is in it. */
  @Override
  public void close() throws IOException {
    try (store) {
      for (String name : names().stream().sorted(Comparator.reverseOrder()).toList()) {
        if (name.endsWith("/")) {
          store.removeIfEmpty(root + name);
        } else {
          store.delete(root + name);
        }
      }
      store.removeIfEmpty(root);
    }
  }
}
