package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.format.Formats;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.merge.Merging;
import dev.barge.core.text.FileTally;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Merges the source files that are in no merged file yet.
 *
 * <p>Reading each small file twice would halve the speed, so files are taken for text unless their
 * names say otherwise. If one does not fit, those that were to go with it are examined, and are
 * packed again in the next round.
 */
final class BinPacker {
  private static final int ROUNDS = 3;

  /** Of files that hold a row a line, besides Hadoop's and Hive's, which have none. */
  private static final Pattern LINES =
      Pattern.compile("(?i)\\.(?:txt|text|log|out|err|dat|json|jsonl|ndjson|csv|tsv|psv|tab)");

  /** A type with a digit in it, such as {@code .json5}. Spark's {@code .c000} is a counter. */
  private static final Pattern OTHER_TYPE =
      Pattern.compile("(?i)\\.(?!c\\d{3})[a-z][a-z\\d]{1,5}\\z");

  /** These have no header, whatever the job says of the others. */
  private static final Pattern HEADLESS = Pattern.compile("(?i)\\.(?:json|jsonl|ndjson|log)");

  /** These have a header as often as not, and no look at them can rule it out. */
  private static final Pattern TABLES = Pattern.compile("(?i)\\.(?:csv|tsv|psv|tab)");

  /** A merged file's inputs are in memory while it is made, and so are the next one's. */
  private static final long MAX_MEMBERS =
      Math.min(MergeRecord.MAX_MEMBERS, Runtime.getRuntime().maxMemory() / 8192);

  private final MergeContext context;
  private final Catalog catalog;
  private final Merging merging;
  private final OutputWriter outputs;
  private final Map<String, FileTally> unmerged = new TreeMap<>();
  private final long listedNanos = System.nanoTime();

  /** A file that waits to be packed. Those of one kind can go together. */
  private record Waiting(Catalog.File file, String kind, String likeness, long weight) {}

  BinPacker(MergeContext context, Catalog catalog, Merging merging, OutputWriter outputs) {
    this.context = context;
    this.catalog = catalog;
    this.merging = merging;
    this.outputs = outputs;
  }

  void run() throws StoreException {
    boolean anyCopies = catalog.hasUnder("target", "", "role = 'DATA'");

    catalog.sources("family IS NOT NULL AND fate = 'OPEN'").forEach(file -> admit(file, anyCopies));

    for (int round = 1; round <= ROUNDS; round++) {
      context.tasks().await();
      leaveSharedLeads(round);
      pack(round);
    }
    context.tasks().await();
    unmerged.forEach((reason, left) -> context.tell("Not merged, as " + reason + ": " + left));
  }

  private void admit(Catalog.File file, boolean anyCopies) throws StoreException {
    Item item = file.item();
    Format named = Format.ofName(item.entry().path());
    if (named != null && named != Format.PARQUET) {
      leave(item, item.name().endsWith(".lzo.index") ? "an index" : named.description());
    } else if (anyCopies && hasOwnCopy(item.name())) {
      leave(item, "already in the target under its own name");
    } else if (named == null && !merging.anySuffix() && !isNamedForLines(item)) {
      leave(item, "of a suffix that may not hold a row a line (--any-suffix says that it does)");
    } else if (hasSuffix(item, TABLES)
        && named == null
        && !merging.oneHeader()
        && !merging.headless()) {
      leave(item, Format.TITLED.description());
    } else if (!catalog.failIfOpen(item, listedNanos)) {
      if (named != null || context.job().dryRun()) {
        context.tasks().submit(() -> examine(file, /* whole= */ false, 1));
      } else {
        queue(file, "", 0, null, 1);
      }
    }
  }

  private static boolean isNamedForLines(Item file) {
    return MergeNames.dataSuffix(file.name()).isEmpty()
        ? !OTHER_TYPE.matcher(Codec.stem(file.name())).find()
        : hasSuffix(file, LINES);
  }

  private static boolean hasSuffix(Item file, Pattern suffixes) {
    return suffixes.matcher(MergeNames.dataSuffix(file.name())).matches();
  }

  /** Takes the files that start with the same words, which may be a header, off the queue. */
  private void leaveSharedLeads(int round) throws StoreException {
    TempDatabase.Scan<Catalog.File> doubted =
        catalog.tables.scan(
            "SELECT place, source.* FROM queue JOIN source USING (name) WHERE round = 0",
            "place",
            row -> catalog.file(row, 1));
    catalog.tables.update(
        "UPDATE queue SET round = 0 WHERE round = ?1 AND lead IN (SELECT lead FROM queue"
            + " WHERE round = ?1 AND lead IS NOT NULL GROUP BY lead HAVING count(*) > 1 AND max(more))",
        round);
    doubted.forEach(file -> leave(file.item(), Format.TITLED.description()));
    catalog.tables.update("DELETE FROM queue WHERE round = 0");
  }

  /** Merging a file beside its own copy would double its records. */
  private boolean hasOwnCopy(String name) throws StoreException {
    for (String variant : catalog.variants("target", name, "role = 'DATA'")) {
      if (variant.equals(name) || catalog.source(variant) == null) {
        return true;
      }
    }
    return false;
  }

  private synchronized void leave(Item item, String reason) {
    unmerged.computeIfAbsent(reason, unused -> new FileTally()).add(item.uri());
  }

  private void examine(Catalog.File file, boolean whole, int round) {
    Item item = file.item();
    context
        .tasks()
        .run(new FormatProbe(item, mode(item, ""), context.doubtsHeaders(), whole))
        .whenDone(
            found -> {
              catalog.holds(item.name(), found.stored(), found.access());
              String likeness = found.likeness();
              if (likeness == null) {
                leave(item, found.content().description());
              } else {
                queue(file, likeness, found.footerBytes(), found.lead(), round);
              }
            },
            failure -> catalog.fail(item, failure));
  }

  private Join.Mode mode(Item member, String likeness) {
    if (likeness.startsWith(ParquetFooter.LIKENESS_START)) {
      return Join.Mode.PARQUET;
    }
    if (merging.oneHeader() && !hasSuffix(member, HEADLESS)) {
      return Join.Mode.HEADED;
    }
    boolean asCompressed =
        context.codec() == null && Codec.of(member.entry().path()).concatenates();
    return asCompressed && likeness.isEmpty() ? Join.Mode.RAW : Join.Mode.TEXT;
  }

  private Codec codec(Item member, String likeness) {
    return likeness.startsWith(ParquetFooter.LIKENESS_START)
        ? Codec.NONE
        : Objects.requireNonNullElse(context.codec(), Codec.of(member.entry().path()));
  }

  private void queue(
      Catalog.File file,
      String likeness,
      int footerBytes,
      TextStart.@Nullable Lead lead,
      int round) {
    catalog.tables.update(
        "INSERT INTO queue VALUES (?, ?, ?, ?, ?, ?, ?)",
        round,
        kind(file, likeness) + file.name(),
        file.name(),
        likeness,
        footerBytes + file.name().length(),
        lead == null ? null : kind(file, likeness) + lead.digest(),
        lead != null && lead.hasMore());
  }

  private String kind(Catalog.File file, String likeness) {
    String apart = String.valueOf(CatalogLoader.APART).repeat(2);
    return String.join(
        apart,
        file.family(),
        codec(file.item(), likeness).label(),
        mode(file.item(), likeness).name(),
        likeness,
        "");
  }

  private void pack(int round) throws StoreException {
    OutputNames names = new OutputNames(merging, catalog);
    TempDatabase.Scan<Waiting> queue =
        catalog.tables.scan(
            "SELECT place, likeness, weight, source.* FROM queue JOIN source USING (name) WHERE round = ?",
            "place",
            row -> {
              Catalog.File file = catalog.file(row, 3);
              return new Waiting(
                  file, kind(file, row.getString(2)), row.getString(2), row.getLong(3));
            },
            round);
    Waiting next = queue.next();
    while (next != null) {
      Waiting first = next;
      List<Catalog.File> members = new ArrayList<>();
      // Where a file ends depends on its own members alone, so a rerun packs what is left the same
      // way.
      for (long bytes = 0, weight = 0;
          next != null
              && next.kind().equals(first.kind())
              && bytes < merging.targetBytes()
              && weight < Formats.MAX_FOOTER_BYTES
              && members.size() < MAX_MEMBERS;
          next = queue.next()) {
        members.add(next.file());
        bytes += next.file().item().entry().size();
        weight += next.weight();
      }
      // A move records even a lone file, whose name may be in new use tomorrow.
      if (members.size() > 1 || merging.regex() != null || context.is(JobSpec.Kind.MOVE)) {
        merge(members, first.likeness(), names, round);
      }
    }
  }

  private void merge(List<Catalog.File> files, String likeness, OutputNames names, int round)
      throws StoreException {
    List<Item> members = files.stream().map(Catalog.File::item).toList();
    Item first = members.get(0);
    Join.Mode mode = mode(first, likeness);
    Codec codec = codec(first, likeness);
    String name = names.next(Objects.requireNonNull(files.get(0).family()), members, mode, codec);
    for (String own : List.of(name, MergeNames.recordOf(name) + MergeNames.NEXT)) {
      String problem = context.target().nameProblem(context.placement().directory(), own);
      if (problem != null) {
        StoreException refusal =
            StoreException.invalid(
                context.uri(own), "the target cannot keep this name: " + problem + ".");
        members.forEach(member -> catalog.fail(member, refusal));
        return;
      }
    }
    String base =
        Names.commonDirectory(
            Names.commonDirectory(name, first.name()) + "x",
            members.get(members.size() - 1).name());
    int up = Names.depth(Names.parent(name).substring(base.length()));
    outputs.make(
        name,
        new MergeRecord.Terms(Names.last(name), mode, codec, up),
        members,
        member -> context.is(JobSpec.Kind.MOVE),
        null,
        () -> {},
        reason -> failed(name, files, reason, round));
  }

  /** One bad file must not keep the others out. */
  private void failed(String name, List<Catalog.File> files, StoreException reason, int round) {
    if (round < ROUNDS
        && reason.isAnswer()
        && files.stream().anyMatch(file -> file.item().uri().equals(reason.subject()))) {
      boolean whole = reason.kind() != StoreException.Kind.CONFLICT;
      context
          .tasks()
          .submitParts(files.size(), index -> examine(files.get(index), whole, round + 1));
    } else {
      if (!reason.isAnswer()) {
        context.ledger().failures().add(name);
      }
      files.forEach(file -> catalog.fail(file.item(), reason));
    }
  }
}
