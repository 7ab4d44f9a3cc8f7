package dev.barge.testkit.memory;

import dev.barge.store.Algorithm;
import dev.barge.store.Checksum;
import dev.barge.store.Entry;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.StoreException;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.util.Arrays;
import java.util.List;

/** Writes each part at its position in one work file, which keeps its id when it is published. */
final class MemoryUpload implements Upload {
  private final MemoryStore store;
  private final Namespace files;
  private final NewFile file;
  private final String token;
  private final long id;

  MemoryUpload(MemoryStore store, NewFile file, String token, long id) {
    this.store = store;
    this.files = store.files;
    this.file = file;
    this.token = token;
    this.id = id;
  }

  @Override
  public long partBytes() {
    return store.traits().partBytes(file.size());
  }

  @Override
  public String token() {
    return token;
  }

  @Override
  public boolean holds(int index, Part part) {
    synchronized (files) {
      Node work = files.uploads.get(token);
      int start = start(index);
      int end = Math.toIntExact(start + part.length());
      return work != null
          && end <= work.bytes().length
          && Algorithm.CRC32C
              .of(Arrays.copyOfRange(work.bytes(), start, end))
              .equals(part.crc32c());
    }
  }

  @Override
  public List<Entry> workFiles(List<Part> parts) throws StoreException {
    synchronized (files) {
      return files.realDirectories ? List.of(files.entry(token, work())) : List.of();
    }
  }

  @Override
  public Part write(int index, Payload content) throws StoreException {
    byte[] part = store.bytesOf(file.path(), content);
    store.change(
        Operation.WRITE_PART,
        file.path(),
        () -> {
          byte[] old = work().bytes();
          byte[] bytes = Arrays.copyOf(old, Math.max(old.length, start(index) + part.length));
          System.arraycopy(part, 0, bytes, start(index), part.length);
          files.uploads.put(token, Node.of(id, files.nextNumber(), bytes, Namespace.PLAIN));
        });
    return new Part(
        part.length, Algorithm.CRC32C.of(part), "part-" + index, Verification.SERVER_CRC32C);
  }

  @Override
  public Receipt publish(List<Part> parts, Checksum crc32c) throws StoreException {
    int size = Math.toIntExact(parts.stream().mapToLong(Part::length).sum());
    return store.request(
        Operation.PUBLISH,
        file.path(),
        () -> {
          Node node = files.nodes.get(file.path());
          if (node == null || node.id() != id) {
            Node whole = Node.of(id, 0, Arrays.copyOf(work().bytes(), size), file.attributes());
            if (!whole.checksum().equals(crc32c)) {
              throw StoreException.damaged(files.uri(file.path()), crc32c, whole.checksum());
            }
            node = files.adding(whole, file.attributes());
            files.publish(file, node);
            files.uploads.remove(token);
          }
          return new Receipt(Verification.SERVER_CRC32C, node.version());
        });
  }

  @Override
  public void abort() throws StoreException {
    store.change(Operation.ABORT_UPLOAD, file.path(), () -> files.uploads.remove(token));
  }

  private int start(int index) {
    return Math.toIntExact(index * partBytes());
  }

  private Node work() throws StoreException {
    Node work = files.uploads.get(token);
    if (work == null) {
      throw new StoreException(
          StoreException.Kind.NOT_FOUND, files.uri(file.path()), "its upload is gone.");
    }
    return work;
  }
}
