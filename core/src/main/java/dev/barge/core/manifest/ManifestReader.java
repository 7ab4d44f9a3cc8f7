package dev.barge.core.manifest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.names.Selection;
import dev.barge.store.Checksum;
import dev.barge.store.HeapBudget;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a manifest from a local file, and refuses one that is not whole. */
public final class ManifestReader implements AutoCloseable {
  /** Room for a byte-order mark and the first field's name. */
  public static final int TELLING_BYTES = 20;

  private final String uri;
  private final JsonParser json;
  private final ManifestHeader header;
  private @Nullable String lastName;
  private Selection wanted = Selection.ALL;
  private long files;
  private long bytes;

  /** One line. The entries of an object inside it are the filters. */
  private record Line(
      Map<String, String> values,
      Map<String, List<String>> lists,
      Map<String, List<String>> filters) {}

  private ManifestReader(String uri, JsonParser json) throws StoreException {
    this.uri = uri;
    this.json = json;
    this.header = readHeader();
  }

  /** {@code uri} names the manifest in errors. */
  public static ManifestReader open(Path file, String uri) throws StoreException {
    try {
      JsonParser json = ManifestFormat.JSON.createParser(Files.newInputStream(file));
      try {
        return new ManifestReader(uri, json);
      } catch (StoreException e) {
        json.close();
        throw e;
      }
    } catch (IOException e) {
      throw StoreException.unreadable(uri, e);
    }
  }

  /** Judges by a file's first {@link #TELLING_BYTES}. */
  public static boolean startsAManifest(byte[] start) {
    return new String(start, StandardCharsets.UTF_8)
        .contains("{\"" + ManifestFormat.VERSION_FIELD + "\"");
  }

  public ManifestHeader header() {
    return header;
  }

  /** Reads to the end, so that a fault is found before any file is judged. */
  public void requireWhole() throws StoreException {
    while (next() != null) {}
  }

  private ManifestHeader readHeader() throws StoreException {
    Line line = readLine();
    if (line == null || !line.values().containsKey(ManifestFormat.VERSION_FIELD)) {
      throw StoreException.invalid(
          uri, "is not a manifest. One is written by barge cp --manifest.");
    }
    long version = number(line, ManifestFormat.VERSION_FIELD);
    if (version > ManifestFormat.VERSION) {
      throw StoreException.tooNew(uri, "manifest", version, ManifestFormat.VERSION, "");
    }
    for (ManifestHeader.Covers covers : ManifestHeader.Covers.values()) {
      if (covers.label().equals(line.values().get(ManifestFormat.COVERS))) {
        return new ManifestHeader(
            line.values().getOrDefault(ManifestFormat.TARGET, ""),
            line.filters(),
            covers,
            line.lists().getOrDefault(ManifestFormat.NAMES, List.of()));
      }
    }
    throw damaged("the header does not say what it covers");
  }

  /** Has it give only the rows whose names are selected. */
  public ManifestReader within(Selection names) {
    wanted = names;
    return this;
  }

  /** The rows as the sources of a walk. Closing them closes this. */
  public Cursor asSources(Store target) {
    return new Cursor() {
      @Override
      public @Nullable Item next() throws StoreException {
        ManifestRow row = ManifestReader.this.next();
        return row == null ? null : row.asItem(target);
      }

      @Override
      public void close() {
        ManifestReader.this.close();
      }
    };
  }

  /** Null at the end. */
  public @Nullable ManifestRow next() throws StoreException {
    ManifestRow row = nextRow();
    while (row != null && !wanted.selects(row.name())) {
      row = nextRow();
    }
    return row;
  }

  private @Nullable ManifestRow nextRow() throws StoreException {
    Line line = readLine();
    if (line == null) {
      throw damaged("it ends before its totals");
    }
    String name = line.values().get(ManifestFormat.NAME);
    if (name == null) {
      if (number(line, ManifestFormat.FILES) != files
          || number(line, ManifestFormat.BYTES) != bytes
          || readLine() != null) {
        throw damaged("its totals are not those of its files");
      }
      return null;
    }
    Checksum checksum = Checksum.parse(line.values().get(ManifestFormat.CHECKSUM));
    if (checksum == null) {
      throw damaged("the checksum is missing or not valid");
    }
    if (lastName != null && Names.compare(lastName, name) >= 0) {
      throw damaged("the names are not in order");
    }
    long size = number(line, ManifestFormat.SIZE);
    lastName = name;
    files++;
    bytes += size;
    return new ManifestRow(name, size, checksum);
  }

  private long number(Line line, String field) throws StoreException {
    try {
      long number = Long.parseLong(line.values().getOrDefault(field, ""));
      if (number >= 0) {
        return number;
      }
    } catch (NumberFormatException ignored) {
      // Reported below.
    }
    throw damaged("\"" + field + "\" is missing or no whole number");
  }

  private @Nullable Line readLine() throws StoreException {
    try {
      JsonToken start = json.nextToken();
      if (start != null && start != JsonToken.START_OBJECT) {
        throw damaged("a line is not a JSON object");
      }
      return start == null ? null : readObject(new HeapBudget());
    } catch (JsonProcessingException e) {
      throw damaged("it is not JSON lines");
    } catch (StoreException e) {
      throw e;
    } catch (IOException e) {
      throw damaged(StoreException.summary(e));
    }
  }

  private Line readObject(HeapBudget budget) throws IOException {
    Line line = new Line(new HashMap<>(), new HashMap<>(), new HashMap<>());
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      kept(field, budget);
      JsonToken token = json.nextToken();
      if (token == JsonToken.START_OBJECT) {
        line.filters().putAll(readObject(budget).lists());
      } else if (token == JsonToken.START_ARRAY) {
        List<String> texts = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          texts.add(kept(json.getText(), budget));
        }
        line.lists().put(field, texts);
      } else {
        line.values().put(field, kept(json.getText(), budget));
      }
    }
    return line;
  }

  private String kept(String text, HeapBudget budget) throws StoreException {
    if (!budget.take(text)) {
      throw StoreException.invalid(uri, HeapBudget.EXCEEDED);
    }
    return text;
  }

  private StoreException damaged(String how) {
    return StoreException.invalid(
        uri,
        "is not a whole manifest: at line %s, %s. Use the file as Barge wrote it."
            .formatted(json.currentLocation().getLineNr(), how));
  }

  @Override
  public void close() {
    try {
      json.close();
    } catch (IOException ignored) {
      // It was only read.
    }
  }
}
