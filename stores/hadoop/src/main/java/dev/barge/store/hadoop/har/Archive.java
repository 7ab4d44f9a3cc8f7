package dev.barge.store.hadoop.har;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Entry;
import dev.barge.store.HeapBudget;
import dev.barge.store.Lazy;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Hadoop archive. Its index is read when needed, and kept while memory lasts. */
final class Archive {
  private static final String INDEX = "_index";
  private static final String MASTER_INDEX = "_masterindex";
  private static final Pattern PART = Pattern.compile("part-\\d+");
  private static final Pattern OWN_FILE =
      Pattern.compile("\\.?(?:_index|_masterindex|_SUCCESS|part-\\d+)(?:\\.crc)?|_logs/|");
  private static final Pattern MASTER_LINE =
      Pattern.compile("-?\\d+ -?\\d+ (\\d{1,18}) (\\d{1,18})");

  /** An index takes about this many times its size in memory. */
  private static final int MEMORY_FACTOR = 4;

  private final Store store;
  final String directory;
  private final boolean showsStrays;
  private final Lock loading = new ReentrantLock();
  private final Lazy<Boolean> exists = new Lazy<>();
  private volatile SoftReference<@Nullable Index> loaded = new SoftReference<>(null);

  /** Strays are other files in the archive's directory, which unpacking would leave behind. */
  Archive(Store store, String directory, boolean showsStrays) {
    this.store = store;
    this.directory = directory;
    this.showsStrays = showsStrays;
  }

  /** What is left of an archive counts, or its members would seem to have been deleted. */
  boolean exists() throws StoreException {
    return exists.get(this::hasOwnFiles);
  }

  private boolean hasOwnFiles() throws StoreException {
    Entry self = store.stat(directory);
    return self != null && self.isDirectory() && (has(INDEX) || has(MASTER_INDEX) || hasPart());
  }

  private boolean has(String name) throws StoreException {
    Entry entry = store.stat(directory + name);
    return entry != null && entry.isFile();
  }

  private boolean hasPart() throws StoreException {
    try (Listing listing = store.children(directory)) {
      return Listing.anyMatch(listing, entry -> PART.matcher(Names.last(entry.path())).matches());
    }
  }

  Index index() throws StoreException {
    Index index = loaded.get();
    if (index != null) {
      return index;
    }
    Threads.block(loading::lockInterruptibly);
    try {
      index = loaded.get();
      if (index == null) {
        index = load();
        loaded = new SoftReference<>(index);
      }
      return index;
    } finally {
      loading.unlock();
    }
  }

  private Index load() throws StoreException {
    Map<String, Entry> files = new HashMap<>();
    try (Listing listing = store.children(directory)) {
      for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
        page.forEach(entry -> files.put(entry.path().substring(directory.length()), entry));
      }
    }
    Entry lines = files.get(INDEX);
    Entry master = files.get(MASTER_INDEX);
    if (lines == null || master == null) {
      throw damaged(directory + (lines == null ? INDEX : MASTER_INDEX), "it is missing");
    }
    if (!HeapBudget.couldHold(MEMORY_FACTOR * Math.max(lines.size(), master.size()))) {
      throw tooLarge(lines);
    }
    IndexParser parser = new IndexParser(directory, format(master, lines.size()), lines, files);
    try {
      read(lines, parser::add);
    } catch (IndexParser.TooLarge e) {
      throw tooLarge(lines);
    }
    if (showsStrays) {
      files.keySet().stream()
          .filter(name -> !OWN_FILE.matcher(name).matches())
          .forEach(parser::stray);
    }
    try {
      return parser.finish();
    } catch (IllegalArgumentException e) {
      throw damaged(lines.path(), "it " + e.getMessage());
    }
  }

  /** The format's version. The master index also shows whether the index was cut short. */
  private int format(Entry master, long indexBytes) throws StoreException {
    List<String> lines = new ArrayList<>();
    read(master, line -> lines.add(line.strip()));
    if (lines.isEmpty() || !lines.get(0).matches("[123]")) {
      throw damaged(master.path(), "it does not start with the version 1, 2 or 3");
    }
    long covered = 0;
    for (String line : lines.subList(1, lines.size())) {
      Matcher range = MASTER_LINE.matcher(line);
      if (!range.matches() || Long.parseLong(range.group(1)) != covered) {
        throw damaged(master.path(), "its ranges do not follow each other");
      }
      covered = Long.parseLong(range.group(2));
    }
    if (covered != indexBytes) {
      throw damaged(
          master.path(), "it covers " + covered + " bytes, and " + INDEX + " has " + indexBytes);
    }
    return Integer.parseInt(lines.get(0));
  }

  /** Damage on the way is told from damage in the file first, since only that is worth a retry. */
  private void read(Entry file, Consumer<String> lines) throws StoreException {
    long number = 0;
    String problem = null;
    try (CheckedStream bytes = new CheckedStream(store, file);
        BufferedReader reader = new BufferedReader(new InputStreamReader(bytes, UTF_8), 1 << 16)) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        try {
          if (problem == null) {
            number++;
            lines.accept(line);
          }
        } catch (IllegalArgumentException e) {
          problem = "line " + number + " is not an entry";
        }
      }
    } catch (IOException e) {
      throw StoreException.explaining(store.uri(file.path()), e);
    }
    store.confirmUnchanged(file);
    if (problem != null) {
      throw damaged(file.path(), problem);
    }
  }

  private StoreException tooLarge(Entry index) {
    return StoreException.failed(
        store.uri(index.path()),
        "the archive's index is too large for this heap. Raise -Xmx in BARGE_OPTS.");
  }

  private StoreException damaged(String path, String how) {
    return StoreException.failed(
        store.uri(path),
        "the archive's %s is damaged: %s. Restore it, or copy the archive as plain files."
            .formatted(Names.last(path), how));
  }
}
