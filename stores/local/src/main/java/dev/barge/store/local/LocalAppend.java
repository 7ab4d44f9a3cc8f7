package dev.barge.store.local;

import dev.barge.store.Entry;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Adds to a file under its own name. */
final class LocalAppend {
  private LocalAppend() {}

  /** Writes at a position, so that two attempts can only write the same bytes in the same place. */
  static void append(Entry file, Payload tail) throws StoreException {
    String uri = LocalFiles.uri(file.path());
    Path path = LocalFiles.file(file.path());
    try (FileChannel channel =
        FileChannel.open(
            path, StandardOpenOption.READ, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
      Entry now = LocalFiles.entry(file.path(), path);
      if (now == null || !now.version().equals(file.version())) {
        throw StoreException.changed(uri);
      }
      if (LocalFiles.isHardLinked(path)) {
        throw StoreException.invalid(uri, "its copy has other hard links, which would grow too.");
      }
      SparseOutput out = new SparseOutput(channel, file.size());
      tail.writeTo(out);
      out.finish();
      channel.force(false);
    } catch (IOException e) {
      throw LocalFiles.translate(uri, e);
    }
  }
}
