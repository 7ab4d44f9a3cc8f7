package dev.barge.core.merging;

import dev.barge.core.list.SortedEntries;
import dev.barge.core.list.Tree;
import dev.barge.core.merge.Merging;
import dev.barge.core.names.Selection;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses to merge or recompress in a table whose metadata or file names carry meaning. */
final class TableDetector {
  private static final int PROBES_AT_ONCE = 256;
  private static final String ICEBERG = "an Iceberg table";
  private static final String ICEBERG_DIRECTORY = "metadata/";
  private static final Map<String, String> LOGS =
      Map.of(
          "_delta_log/",
          "a Delta table",
          ".hoodie/",
          "a Hudi table",
          "_spark_metadata/",
          "the output of a Spark stream");
  private static final Pattern ICEBERG_FILE =
      Pattern.compile(".*\\.metadata\\.json(?:\\.gz)?", Pattern.DOTALL);
  private static final Pattern TRANSACTIONAL =
      Pattern.compile(
          "base_\\d{7,}(?:_v\\d+)?/|(?:delete_)?delta_\\d{7,}_\\d{7,}(?:_v?\\d+)*/|_orc_acid_version|bucket_\\d{5}(?:_\\d+)?");
  private static final Pattern SPARK_BUCKET =
      Pattern.compile("part-(?:r-)?\\d{5,}-[0-9a-f-]{36}_\\d{5}(?:\\..*)?");

  /** Hive names buckets like any task's file. A single one is harmless. */
  private static final Pattern HIVE_BUCKET = Pattern.compile("(?!000000)0\\d{5}_\\d+(?:[_.].*)?");

  private static final String MAYBE_BUCKETS = "?";

  private final MergeContext context;
  private final Catalog catalog;
  private final List<Spot> toProbe = new ArrayList<>();
  private String lastParent = "";

  /** A directory of a store, and the name below the target of what it holds. */
  private record Spot(Store store, String path, String name) {}

  /** A directory that would show the spot to be a table. */
  private record Sign(Spot spot, String directory) {}

  TableDetector(MergeContext context, Catalog catalog) {
    this.context = context;
    this.catalog = catalog;
  }

  /** Whether a listing must go into this directory to see such a table. */
  static boolean isSign(String directory) {
    return LOGS.containsKey(Names.last(directory))
        || Names.last(directory).equals(ICEBERG_DIRECTORY);
  }

  /** Hears of each listed entry of either side, in the order of names. */
  void listed(String name) {
    String parent = Names.parent(name);
    if (!parent.equals(lastParent)) {
      lastParent = parent;
      judgeDirectories(parent, this::found);
    }
    String last = Names.last(name);
    String kind = last.isEmpty() ? null : kindOf(last);
    if (kind != null) {
      found(parent, kind);
    } else if (Names.last(parent).equals(ICEBERG_DIRECTORY)
        && ICEBERG_FILE.matcher(last).matches()) {
      found(Names.parent(parent), ICEBERG);
    }
  }

  private void judgeDirectories(String path, BiConsumer<String, String> found) {
    for (String directory = path; !directory.isEmpty(); directory = Names.parent(directory)) {
      String kind = kindOf(Names.last(directory));
      if (kind != null) {
        found.accept(Names.parent(directory), kind);
      }
    }
  }

  /** What the directory that holds an entry of this name is. */
  private @Nullable String kindOf(String last) {
    if (LOGS.containsKey(last)) {
      return LOGS.get(last);
    }
    if (last.indexOf('_') < 0) {
      return null;
    }
    if (TRANSACTIONAL.matcher(last).matches()) {
      return "a transactional Hive table";
    }
    if (SPARK_BUCKET.matcher(last).matches()) {
      return "a bucketed Spark table";
    }
    Merging merging = context.merging();
    if (merging != null && last.equals("_metadata")) {
      return "a Parquet data set with a _metadata file";
    }
    return merging != null && !merging.unbucketed() && HIVE_BUCKET.matcher(last).matches()
        ? MAYBE_BUCKETS
        : null;
  }

  private void found(String directory, String kind) {
    // What is certain must not give way to what --unbucketed can waive.
    catalog.tables.update(
        kind.equals(MAYBE_BUCKETS)
            ? "INSERT OR IGNORE INTO signs VALUES (?, ?)"
            : "REPLACE INTO signs VALUES (?, ?)",
        directory,
        kind);
  }

  /** Looks above the listings, and in the source's directories if filters may hide the signs. */
  void probeSources() throws StoreException {
    Set<Spot> above = new LinkedHashSet<>();
    boolean filtered = false;
    for (Tree tree : context.placement().sources()) {
      String root = tree.root().path();
      filtered |= tree.selection() != Selection.ALL;
      above.add(
          tree.root().isDirectory()
              ? new Spot(tree.store(), root, tree.name())
              : new Spot(tree.store(), Names.parent(root), ""));
    }
    above.add(new Spot(context.target(), context.placement().directory(), ""));
    Set<Spot> all = new LinkedHashSet<>();
    for (Spot spot : above) {
      judgeDirectories(spot.path(), (directory, kind) -> found(spot.name(), kind));
      for (String path = spot.path();
          all.add(new Spot(spot.store(), path, spot.name()));
          path = Names.parent(path)) {
        // The root is its own parent, which ends the loop.
      }
    }
    for (Spot spot : all) {
      queue(spot);
    }
    if (filtered) {
      queueDirectoriesOfData();
    }
    probeQueued();
  }

  private void queueDirectoriesOfData() throws StoreException {
    TempDatabase.Scan<Catalog.File> files = catalog.sources(changed());
    String done = "";
    for (Catalog.File file = files.next(); file != null; file = files.next()) {
      String path = Names.parent(file.item().entry().path());
      for (String name = Names.parent(file.name());
          !done.startsWith(name);
          name = Names.parent(name)) {
        // A partition is not the root of a table.
        if (Names.last(name).indexOf('=') < 0) {
          queue(new Spot(file.item().store(), path, name));
        }
        path = Names.parent(path);
      }
      done = file.name();
    }
  }

  private void queue(Spot spot) throws StoreException {
    if (spot.store().traits().has(Flag.CAN_LIST)
        && toProbe.add(spot)
        && toProbe.size() == PROBES_AT_ONCE) {
      probeQueued();
    }
  }

  private void probeQueued() throws StoreException {
    List<Sign> signs = new ArrayList<>();
    for (Spot spot : toProbe) {
      LOGS.keySet().forEach(log -> signs.add(new Sign(spot, log)));
      signs.add(new Sign(spot, ICEBERG_DIRECTORY));
    }
    toProbe.clear();
    for (Sign sign : context.tasks().lookUpAll(signs, sign -> exists(sign) ? sign : null)) {
      if (LOGS.containsKey(sign.directory()) || holdsIcebergMetadata(sign.spot())) {
        found(sign.spot().name(), LOGS.getOrDefault(sign.directory(), ICEBERG));
      }
    }
  }

  private boolean exists(Sign sign) throws StoreException {
    Entry entry =
        context.tasks().statIfPossible(sign.spot().store(), sign.spot().path() + sign.directory());
    return entry != null && entry.isDirectory();
  }

  private boolean holdsIcebergMetadata(Spot spot) throws StoreException {
    try (SortedEntries entries =
        context.lister().children(spot.store(), spot.path() + ICEBERG_DIRECTORY)) {
      for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
        if (ICEBERG_FILE.matcher(entry.path()).matches()) {
          return true;
        }
      }
    } catch (StoreException e) {
      e.throwUnlessAnswer();
    }
    return false;
  }

  /** The files that the job may merge or recompress. */
  private String changed() {
    return context.codec() == null ? "family IS NOT NULL" : "role IN ('DATA', 'UNMATCHED')";
  }

  /** Fails if a file that the job may change is under any sign found so far. */
  void refuse() throws StoreException {
    TempDatabase.Scan<Map.Entry<String, String>> signs =
        catalog.tables.scan(
            "SELECT * FROM signs WHERE 1",
            "directory",
            row -> Map.entry(row.getString(1), row.getString(2)));
    for (Map.Entry<String, String> sign = signs.next(); sign != null; sign = signs.next()) {
      boolean unsure = sign.getValue().equals(MAYBE_BUCKETS);
      String name =
          catalog.firstUnder("source", sign.getKey(), unsure ? "family IS NOT NULL" : changed());
      if (name != null) {
        throw StoreException.invalid(
            Objects.requireNonNull(catalog.inSource(name)).uri(),
            unsure
                ? "is among files that are named like Hive's buckets, which merging would break. If the table is not bucketed, add --unbucketed."
                : "is in or would go into %s, which depends on its files' names and bytes. Copy that without %s, and --exclude it here."
                    .formatted(sign.getValue(), context.job().transforms().option()));
      }
    }
  }
}
