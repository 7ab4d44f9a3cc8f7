package dev.barge.core.manifest;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.placement.Coverage;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.state.FileIndex;
import dev.barge.core.state.IndexRow;
import dev.barge.store.Checksum;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Writes down every file of a finished target, with the checksum that it was verified by or else
 * has now.
 */
public final class ManifestWriter {
  /** Checksums that must be fetched or computed are worked on this far ahead of the writing. */
  private static final int FILES_AHEAD = 1024;

  private final TaskGroup tasks;
  private final Coverage coverage;
  private final FileIndex.Reader known;
  private final Deque<Row> rows = new ArrayDeque<>();
  private final @Nullable ManifestReader earlier;
  private @Nullable ManifestRow nextEarlier;
  private long files;
  private long bytes;
  private long leftOut;

  private record Row(String name, long size, Future<Checksum> checksum) {}

  /** What {@code earlier} says of a file stands, unless a job has verified the present copy. */
  public ManifestWriter(
      TaskGroup tasks,
      Coverage coverage,
      FileIndex.Reader known,
      @Nullable ManifestReader earlier) {
    this.earlier = earlier;
    this.tasks = tasks;
    this.coverage = coverage;
    this.known = known;
  }

  /**
   * How many files a manifest lists.
   *
   * @param leftOut those that are taken for the store's own
   */
  public record Tally(long listed, long leftOut) {}

  /** Writes the manifest to a local file. */
  public Tally write(ManifestHeader header, String description, Cursor target, Path to)
      throws StoreException {
    try (JsonGenerator json = ManifestFormat.JSON.createGenerator(Files.newOutputStream(to))) {
      writeHeader(header, description, json);
      nextEarlier = earlier == null ? null : earlier.next();
      for (Item item = target.next(); item != null; item = target.next()) {
        if (item.isUnlisted() && !coverage.sparesInTarget(item)) {
          throw item.failure();
        }
        if (item.entry().isFile() && item.selected() && !coverage.ownInTarget().holds(item)) {
          add(item, earlierRow(item.name(), json));
          writeRows(FILES_AHEAD, json);
        }
      }
      earlierRow(null, json);
      writeRows(0, json);
      json.writeStartObject();
      json.writeNumberField(ManifestFormat.FILES, files);
      json.writeNumberField(ManifestFormat.BYTES, bytes);
      json.writeEndObject();
      json.writeRaw('\n');
      return new Tally(files, leftOut);
    } catch (IOException e) {
      throw StoreException.noScratchSpace("cannot gather the manifest here", e);
    }
  }

  private static void writeHeader(ManifestHeader header, String description, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField(ManifestFormat.VERSION_FIELD, ManifestFormat.VERSION);
    json.writeStringField(
        "created", Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString());
    json.writeStringField("job", description);
    json.writeStringField(ManifestFormat.TARGET, header.target());
    json.writeObjectFieldStart(ManifestFormat.FILTERS);
    for (Map.Entry<String, List<String>> rule : header.filters().entrySet()) {
      writeTexts(rule.getKey(), rule.getValue(), json);
    }
    json.writeEndObject();
    json.writeStringField(ManifestFormat.COVERS, header.covers().label());
    if (header.covers() == ManifestHeader.Covers.NAMES) {
      writeTexts(ManifestFormat.NAMES, header.names(), json);
    }
    json.writeEndObject();
  }

  private static void writeTexts(String field, List<String> texts, JsonGenerator json)
      throws IOException {
    json.writeFieldName(field);
    json.writeArray(texts.toArray(String[]::new), 0, texts.size());
  }

  /** Keeps the earlier rows before a name, whose files are gone, and takes the name's own. */
  private @Nullable ManifestRow earlierRow(@Nullable String name, JsonGenerator json)
      throws IOException {
    while (nextEarlier != null && (name == null || Names.compare(nextEarlier.name(), name) <= 0)) {
      ManifestRow row = nextEarlier;
      nextEarlier = earlier == null ? null : earlier.next();
      if (row.name().equals(name)) {
        return row;
      }
      add(row.name(), row.size(), row.checksum());
      writeRows(FILES_AHEAD, json);
    }
    return null;
  }

  private void add(Item file, @Nullable ManifestRow before) throws StoreException {
    IndexRow verified = known.at(file.name());
    if (verified != null && verified.checksum() != null && verified.isOfTarget(file.entry())) {
      add(file.name(), file.entry().size(), verified.checksum());
    } else if (before != null && (verified == null || !verified.isOfTarget(file.entry()))) {
      add(before.name(), before.size(), before.checksum());
    } else if (verified == null && Coverage.isStoresOwn(file)) {
      // The target's trash expires, and would then count as missing. A source's was copied as data.
      leftOut++;
    } else {
      rows.addLast(new Row(file.name(), file.entry().size(), findChecksum(file)));
    }
  }

  private void add(String name, long size, Checksum checksum) {
    rows.addLast(new Row(name, size, CompletableFuture.completedFuture(checksum)));
  }

  private Future<Checksum> findChecksum(Item file) throws StoreException {
    CompletableFuture<Checksum> found = new CompletableFuture<>();
    tasks.submit(
        () ->
            new Comparison(tasks, CompareMode.USUAL, file.store(), file.entry())
                .checksum()
                .whenDone(found::complete, found::completeExceptionally));
    return found;
  }

  private void writeRows(int toLeave, JsonGenerator json) throws IOException {
    while (rows.size() > toLeave) {
      Row row = rows.removeFirst();
      String checksum = Threads.await(row.checksum()).text();
      json.writeStartObject();
      json.writeStringField(ManifestFormat.NAME, row.name());
      json.writeNumberField(ManifestFormat.SIZE, row.size());
      json.writeStringField(ManifestFormat.CHECKSUM, checksum);
      json.writeEndObject();
      files++;
      bytes += row.size();
    }
  }
}
