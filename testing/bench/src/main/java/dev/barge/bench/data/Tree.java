package dev.barge.bench.data;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A directory on a site, and the files that belong in it. */
public record Tree(Site site, String directory, List<DataFile> files) {
  private static final int THREADS = 32;
  private static final long MINUTES_A_FILE = 10;

  /** What a tool is given: the directory, or the file itself if there is only one. */
  public URI uri() {
    return site.uri(isOneFile() ? directory + "/" + files.get(0).name() : directory);
  }

  public URI directoryUri() {
    return site.uri(directory);
  }

  public boolean isOneFile() {
    return files.size() == 1;
  }

  public void load() throws IOException, InterruptedException {
    inParallel(files, file -> site.write(directory, file));
  }

  /** How the directory differs from what belongs in it, by names, sizes and every byte. */
  public List<String> differences() throws IOException, InterruptedException {
    return differences(listing());
  }

  /** As {@link #differences()}, but blind to files that do not belong. */
  public List<String> damage() throws IOException, InterruptedException {
    Map<String, Site.Listed> own = new HashMap<>(listing());
    own.keySet().retainAll(files.stream().map(DataFile::name).collect(Collectors.toSet()));
    return differences(own);
  }

  private List<String> differences(Map<String, Site.Listed> listing)
      throws IOException, InterruptedException {
    List<String> differences = Collections.synchronizedList(new ArrayList<>());
    Map<String, Site.Listed> unmatched = new HashMap<>(listing);
    List<DataFile> toRead = new ArrayList<>();
    for (DataFile file : files) {
      Site.Listed found = unmatched.remove(file.name());
      if (found == null) {
        differences.add(file.name() + " is missing");
      } else if (found.size() != file.size()) {
        differences.add(file.name() + " has " + found.size() + " bytes, not " + file.size());
      } else {
        toRead.add(file);
      }
    }
    unmatched.keySet().forEach(name -> differences.add(name + " should not be there"));
    inParallel(
        toRead,
        file -> {
          if (!site.holds(directory, file)) {
            differences.add(file.name() + " has other content");
          }
        });
    return differences.stream().sorted().toList();
  }

  public Map<String, Site.Listed> listing() throws IOException {
    return site.list(directory);
  }

  /** The files written or removed since an earlier {@link #listing}, even with the same bytes. */
  public List<String> changesSince(Map<String, Site.Listed> earlier) throws IOException {
    Map<String, Site.Listed> now = listing();
    return Stream.concat(earlier.keySet().stream(), now.keySet().stream())
        .filter(name -> !Objects.equals(earlier.get(name), now.get(name)))
        .distinct()
        .sorted()
        .map(name -> name + (now.containsKey(name) ? " was written" : " was removed"))
        .toList();
  }

  public void requireIntact() throws IOException, InterruptedException {
    List<String> differences = differences();
    if (!differences.isEmpty()) {
      throw new IOException(site.uri(directory) + " is damaged: " + differences.get(0));
    }
  }

  public void remove() throws IOException, InterruptedException {
    site.remove(directory);
  }

  private interface FileTask {
    void run(DataFile file) throws IOException;
  }

  private void inParallel(List<DataFile> some, FileTask task)
      throws IOException, InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Future<?>> results = new ArrayList<>();
      for (DataFile file : some) {
        results.add(
            pool.submit(
                () -> {
                  task.run(file);
                  return file;
                }));
      }
      for (Future<?> result : results) {
        result.get(MINUTES_A_FILE, TimeUnit.MINUTES);
      }
    } catch (ExecutionException | TimeoutException e) {
      throw new IOException("cannot read or write " + site.uri(directory) + ": " + e, e);
    } finally {
      pool.shutdownNow();
    }
  }
}
