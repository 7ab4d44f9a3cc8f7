package dev.barge.store.hadoop.fs;

import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.metadata.FileStatuses;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.jspecify.annotations.Nullable;

/** A directory's entries, from one of Hadoop's iterators. */
final class HadoopPages implements FsAdapter.Pages {
  private static final int PAGE_ENTRIES = 1000;

  private final HadoopFsAdapter fs;
  private final String directory;
  private @Nullable RemoteIterator<? extends FileStatus> statuses;
  private long delivered;
  private @Nullable Path lastDelivered;
  private boolean ended;

  HadoopPages(HadoopFsAdapter fs, String directory) {
    this.fs = fs;
    this.directory = directory;
  }

  @Override
  public @Nullable List<Entry> next() throws IOException {
    return ended ? null : fs.call(this::readPage);
  }

  private List<Entry> readPage() throws IOException {
    Path self = fs.path(directory);
    RemoteIterator<? extends FileStatus> rest = statuses == null ? start(self) : statuses;
    // An iterator that has failed may then end early without a word, so it is not used again.
    statuses = null;
    List<Entry> page = new ArrayList<>();
    Path last = null;
    int count = 0;
    for (; count < PAGE_ENTRIES && rest.hasNext(); count++) {
      FileStatus status = rest.next();
      last = status.getPath();
      if (!last.toUri().getPath().equals(self.toUri().getPath())) {
        page.add(FileStatuses.entry(directory + last.getName(), status));
      } else if (!status.isDirectory()) {
        throw new ParentNotDirectoryException("It is not a directory");
      }
    }
    statuses = rest;
    delivered += count;
    lastDelivered = last;
    ended = count < PAGE_ENTRIES;
    return page;
  }

  /** Starts again, and passes over what has been delivered. */
  private RemoteIterator<? extends FileStatus> start(Path self) throws IOException {
    RemoteIterator<? extends FileStatus> all = fs.iterate(self);
    Path last = null;
    for (long i = 0; i < delivered && all.hasNext(); i++) {
      last = all.next().getPath();
    }
    if (!Objects.equals(last, lastDelivered)) {
      throw StoreException.changed(
          directory, "it changed while its listing was interrupted. Run again.");
    }
    return all;
  }
}
