package dev.barge.testkit.memory;

import dev.barge.store.Access;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.RequestGate;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A client of a {@link MemorySite}: what a bucket and a file system have in common. */
abstract class MemoryStore implements Store, AttributeAccess {
  final Namespace files;

  private final MemorySite site;
  private final RequestGate gate;

  /** What the server does for a request, in one step. */
  interface Call<T> {
    T run() throws StoreException;
  }

  /** The same, with nothing to tell. */
  interface Change {
    void run() throws StoreException;
  }

  MemoryStore(MemorySite site, RequestGate gate) {
    this.site = site;
    this.gate = gate;
    this.files = site.files;
  }

  final <T> T request(Operation operation, String path, Call<T> call) throws StoreException {
    gate.pass(1);
    List<Fault> faults = site.receive(new Request(operation, path));
    for (Fault fault : faults) {
      fault.beforeRequest(uri(path));
    }
    T result;
    synchronized (files) {
      result = call.run();
    }
    for (Fault fault : faults) {
      fault.afterRequest(uri(path));
    }
    return result;
  }

  final void change(Operation operation, String path, Change change) throws StoreException {
    request(
        operation,
        path,
        () -> {
          change.run();
          return true;
        });
  }

  /** Call it outside a request, since the payload may be read from the same site. */
  final byte[] bytesOf(String path, Payload content) throws StoreException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) content.length());
    try {
      content.writeTo(bytes);
    } catch (IOException e) {
      throw StoreException.explaining(uri(path), e);
    }
    return bytes.toByteArray();
  }

  final Listing listing(String prefix, String after, boolean oneLevel) {
    return new Listing() {
      private @Nullable String last = after;

      @Override
      public @Nullable List<Entry> nextPage() throws StoreException {
        String from = last;
        if (from == null) {
          return null;
        }
        int limit = site.pageSize();
        List<Entry> page =
            request(
                Operation.LIST,
                prefix,
                () -> {
                  files.requireDirectory(prefix);
                  return files.page(prefix, from, oneLevel, limit);
                });
        last = page.size() < limit ? null : page.get(limit - 1).path();
        return page;
      }
    };
  }

  @Override
  public Traits traits() {
    return site.traits();
  }

  @Override
  public String identity() {
    return uri("");
  }

  @Override
  public String uri(String path) {
    return files.uri(path);
  }

  @Override
  public @Nullable Entry stat(String path) throws StoreException {
    return request(Operation.STAT, path, () -> Optional.ofNullable(files.stat(path))).orElse(null);
  }

  @Override
  public Listing children(String directory) {
    return listing(directory, "", true);
  }

  @Override
  public Details details(Entry file) throws StoreException {
    return request(Operation.DETAILS, file.path(), () -> detailsOf(files.listed(file)));
  }

  private Details detailsOf(Node node) {
    return new Details(List.of(node.checksum()), files.attributes(node));
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    Node node =
        request(
            Operation.READ,
            file.path(),
            () ->
                traits().has(Flag.PINNED_READS) ? files.listed(file) : files.existing(file.path()));
    ByteArrayInputStream in =
        new ByteArrayInputStream(node.bytes(), (int) range.offset(), (int) range.length());
    return new Download() {
      @Override
      public Details details() {
        return detailsOf(node);
      }

      @Override
      public int read(byte[] buffer, int offset, int length) {
        return in.read(buffer, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    byte[] bytes = bytesOf(file.path(), content);
    return request(
        Operation.WRITE,
        file.path(),
        () -> {
          Node node = files.create(bytes, file.attributes());
          files.publish(file, node);
          return new Receipt(Verification.SERVER_CRC32C, node.version());
        });
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    return request(
        Operation.BEGIN_UPLOAD,
        file.path(),
        () -> {
          files.requireDirectory(Names.parent(file.path()));
          String token = file.newWorkFile();
          Node empty = files.create(new byte[0], Namespace.PLAIN);
          files.uploads.put(token, empty);
          return new MemoryUpload(this, file, token, empty.id());
        });
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return request(
            Operation.RESUME_UPLOAD,
            file.path(),
            () -> Optional.ofNullable(files.uploads.get(token)))
        .map(node -> new MemoryUpload(this, file, token, node.id()))
        .orElse(null);
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    change(Operation.CREATE_DIRECTORY, path, () -> files.createDirectory(path));
  }

  @Override
  public void delete(String path) throws StoreException {
    change(Operation.DELETE, path, () -> files.nodes.remove(path));
  }

  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    String path = Names.asDirectory(directory);
    return request(
        Operation.REMOVE_DIRECTORY,
        path,
        () -> !path.isEmpty() && !files.hasChildren(path) && files.nodes.remove(path) != null);
  }

  @Override
  public Attributes attributes(Entry entry, Set<Attribute> wanted) throws StoreException {
    return request(
        Operation.DETAILS,
        entry.path(),
        () -> isImplied(entry) ? Namespace.PLAIN : files.attributes(files.listed(entry)));
  }

  @Override
  public Entry setAttributes(Entry entry, Attributes attributes) throws StoreException {
    return request(
        Operation.SET_ATTRIBUTES,
        entry.path(),
        () -> {
          if (isImplied(entry)) {
            files.createDirectory(entry.path());
          }
          Node node = files.adding(files.listed(entry), attributes);
          files.nodes.put(entry.path(), node);
          return files.entry(entry.path(), node);
        });
  }

  /** Whether this is a directory in a bucket that has no marker. */
  private boolean isImplied(Entry entry) {
    return !files.realDirectories && entry.isDirectory() && !files.nodes.containsKey(entry.path());
  }

  @Override
  public void close() {}
}
