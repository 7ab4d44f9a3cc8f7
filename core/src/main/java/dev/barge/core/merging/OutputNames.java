package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.merge.Merging;
import dev.barge.core.text.Digest;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Objects;

/** Gives merged files names that nothing else has or will get. For one thread. */
final class OutputNames {
  private static final String COMPACTED = "merged";

  private final Merging merging;
  private final Catalog catalog;
  private String series = "";
  private long number;

  /** Names that an earlier one gave out, and that no file has by now, are free again. */
  OutputNames(Merging merging, Catalog catalog) {
    this.merging = merging;
    this.catalog = catalog;
    catalog.tables.update("DELETE FROM reserved");
  }

  String next(String family, List<Item> members, Join.Mode mode, Codec codec)
      throws StoreException {
    String first = members.get(0).name();
    String suffix = mode == Join.Mode.PARQUET ? ".parquet" : MergeNames.dataSuffix(first);
    boolean padded = merging.numbering() == Merging.Numbering.PADDED;
    String stem =
        home(family, first)
            + (merging.regex() == null ? COMPACTED : base(family, padded ? suffix : ""));
    if (!stem.equals(series)) {
      series = stem;
      number = 0;
    }
    while (true) {
      long index = number++;
      String name;
      boolean free;
      if (padded) {
        String start =
            stem + "-" + "0".repeat(Math.max(0, 5 - Long.toString(index).length())) + index;
        name =
            start + (merging.regex() == null ? "-" + mark(members) : "") + suffix + codec.suffix();
        free = isFree(start);
      } else {
        name =
            stem
                + (index == 0 && merging.numbering() == Merging.Numbering.FROM_SECOND ? "" : index)
                + codec.suffix();
        free = isFree(name, members);
      }
      if (free) {
        catalog.tables.update("INSERT INTO reserved VALUES (?)", name);
        return name;
      }
    }
  }

  /** Keeps the name from clashing with files that were merged elsewhere and arrive later. */
  private static String mark(List<Item> members) {
    return Digest.of(
            members.stream()
                .map(member -> Names.last(member.name()) + " " + member.entry().size())
                .toList())
        .substring(0, 8);
  }

  private boolean isFree(String start) throws StoreException {
    return !catalog.hasUnder("reserved", start, "1")
        && !catalog.hasUnder("target", start, "1")
        && !catalog.hasUnder("source", start, "1");
  }

  private boolean isFree(String name, List<Item> members) throws StoreException {
    return isFree(name + "/")
        && catalog.variants("reserved", name, "1").isEmpty()
        && catalog.variants("target", name, "1").isEmpty()
        && catalog.variants("source", name, "fate <> 'MERGED'").stream()
            .allMatch(rival -> members.stream().anyMatch(member -> member.name().equals(rival)));
  }

  private static String base(String family, String suffix) {
    String joined = family.replace(String.valueOf(CatalogLoader.APART), "");
    String base = Codec.stem(joined.substring(joined.lastIndexOf('/') + 1));
    base = base.endsWith(suffix) ? base.substring(0, base.length() - suffix.length()) : base;
    // Readers would skip a hidden name, and the record must sort before it.
    return base.isEmpty() || base.charAt(0) <= '.' || base.charAt(0) == '_'
        ? COMPACTED + base
        : base;
  }

  private String home(String family, String first) throws StoreException {
    if (merging.regex() == null) {
      return Names.parent(first);
    }
    List<String> span =
        Objects.requireNonNull(
            catalog.tables.first(
                "SELECT first, last FROM spans WHERE family = ?",
                row -> List.of(row.getString(1), row.getString(2)),
                family));
    return switch (merging.home()) {
      case COMMON_DIRECTORY -> Names.commonDirectory(span.get(0), span.get(1));
      case FIRST_FILES_DIRECTORY -> Names.parent(span.get(0));
      case TARGET_DIRECTORY -> merging.partitionOf(first);
    };
  }
}
