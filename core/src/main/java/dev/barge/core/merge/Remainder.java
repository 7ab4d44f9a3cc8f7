package dev.barge.core.merge;

import dev.barge.core.Job;
import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Selection;
import dev.barge.core.list.Tree;
import dev.barge.core.run.Meter;
import dev.barge.core.transfer.Existing;
import dev.barge.core.transfer.Shaping;
import dev.barge.core.transfer.Transfers;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The source's entries that are not merged, under the names that they get, and the target beside
 * them.
 */
final class Remainder implements Shaping {
  private final Pass pass;
  private final Catalog catalog;
  private final MergedFiles records;
  private final Shaping narrowGuard;
  private final Traces traces;
  private final SecondCopies secondCopies;

  /** A source's entry under its name in the target. */
  record Rest(Item item, Catalog.File file, boolean converted) {}

  /** Hears of a source directory that the plan will only pass through. */
  interface Emptied {
    void accept(Item directory) throws StoreException;
  }

  Remainder(Pass pass, Catalog catalog, MergedFiles records) throws StoreException {
    this.pass = pass;
    this.catalog = catalog;
    this.records = records;
    this.narrowGuard =
        new PlainJobs(pass.workplace(), Survey.isNarrow(pass))
            .in(pass.placement(), pass.notes(), pass.job().kind());
    this.traces = pass.traces();
    this.secondCopies = new SecondCopies(pass.workplace(), pass.ledger(), pass.notices());
  }

  /**
   * Gives each its name.
   *
   * @param untouched nothing has been written yet, so that two files with one name can refuse the
   *     job
   */
  void plan(boolean untouched, Emptied emptied) throws StoreException {
    examineAll();
    Scratch.Scan<Catalog.File> files = catalog.sources("fate = 'OPEN'");
    long sidecars = 0;
    for (Catalog.File file = files.next(); file != null; file = files.next()) {
      if (isLeftOut(file) || (isOutdatedSidecar(file) && ++sidecars > 0)) {
        pass.progress().handedOn(file.item().entry().size());
        spare(file, isLeftOut(file));
      } else if (isEmptied(file.item())) {
        emptied.accept(file.item());
        catalog.tables.update("UPDATE source SET selected = 0 WHERE name = ?", file.name());
        add(file, file.name(), false, untouched);
      } else {
        boolean converted = isConverted(file);
        if (converted && !pass.is(Job.Kind.VERIFY)) {
          traces.recompressed(pass.path(file.name()), Objects.requireNonNull(pass.codec()));
        }
        spare(file, file.role() == Catalog.Role.OTHER);
        add(
            file,
            converted ? Objects.requireNonNull(pass.codec()).rename(file.name()) : file.name(),
            converted,
            untouched);
      }
    }
    if (sidecars > 0 && !pass.is(Job.Kind.VERIFY)) {
      pass.notices()
          .accept(
              "Left out, as indexes or checksums of bytes that the target does not have: "
                  + Pass.files(sidecars)
                  + ".");
    }
  }

  private boolean isLeftOut(Catalog.File file) {
    return file.role() == Catalog.Role.UNMATCHED
        && !Objects.requireNonNull(pass.merging()).copiesOthers();
  }

  /** What an earlier job made of a file that this one passes over is no surplus. */
  private void spare(Catalog.File file, boolean passedOver) {
    if (passedOver && !file.name().endsWith("/")) {
      catalog.markInTarget(file.name(), Catalog.Role.SPARED);
      Codec codec = pass.codec();
      if (codec != null) {
        catalog.markInTarget(codec.rename(file.name()), Catalog.Role.SPARED);
      }
    }
  }

  private boolean isOutdatedSidecar(Catalog.File file) throws StoreException {
    String name = file.isCounted() ? OwnNames.subjectOf(file.name()) : null;
    if (name == null) {
      return false;
    }
    Catalog.File subject = catalog.source(name);
    if (subject != null && subject.isCounted()) {
      return subject.fate() != Catalog.Fate.OPEN || isConverted(subject);
    }
    // An earlier move has taken it, or a filter hides it.
    return records.absorbed(name)
        || (takesCodec(name, name) && !catalog.variants("target", name, "role = 'DATA'").isEmpty());
  }

  /**
   * Whether the plan must not take this directory for an empty one, now that its files are merged.
   */
  private boolean isEmptied(Item item) throws StoreException {
    String name = item.name();
    return item.entry().isDirectory()
        && !name.isEmpty()
        && item.selected()
        && catalog.hasUnder("source", name, "fate = 'MERGED'")
        && (catalog.hasUnder("target", name, "1")
            || !catalog.hasUnder("source", name, "fate = 'OPEN' AND role <> 'OTHER'"));
  }

  /** Whether its name gives no reason to leave it as it is. */
  private boolean mayBeConverted(Catalog.File file) {
    return file.isCounted()
        && !isLeftOut(file)
        && takesCodec(file.name(), file.item().entry().path());
  }

  private boolean takesCodec(String name, String path) {
    Codec codec = pass.codec();
    return codec != null
        && !OwnNames.isHidden(name)
        && Format.ofName(path) == null
        && !(codec == Codec.NONE && Codec.of(path) == Codec.NONE);
  }

  private boolean isConverted(Catalog.File file) {
    Format content = file.content();
    return mayBeConverted(file)
        && (content == null
            || !(content.isContainer()
                || (content == Format.COMPRESSED
                    && Codec.of(file.item().entry().path()) == Codec.NONE)));
  }

  /** Hive gives its columnar files no suffix, so only their first bytes tell. */
  private void examineAll() throws StoreException {
    Codec codec = pass.codec();
    if (codec == null) {
      return;
    }
    Scratch.Scan<Catalog.File> files =
        catalog.sources("fate = 'OPEN' AND content IS NULL AND size > 0");
    for (Catalog.File file = files.next(); file != null; file = files.next()) {
      Item item = file.item();
      if (mayBeConverted(file)
          && !Transfers.wasRecompressed(
              pass.ledger().at(codec.rename(item.name())), item.entry())) {
        pass.submit(
            () ->
                pass.workplace()
                    .run(
                        new Examination(item, null, /* wary= */ false, /* whole= */ false),
                        Meter.NONE,
                        found -> catalog.holds(item.name(), found.stored(), found.access()),
                        failure -> pass.fail(catalog, item, failure)));
      }
    }
    pass.awaitIdle();
  }

  private void add(Catalog.File file, String goal, boolean converted, boolean untouched)
      throws StoreException {
    if (converted && isItself(file.item(), goal)) {
      throw StoreException.invalid(pass.uri(goal), "is the source itself. Choose another target.");
    }
    if (catalog.tables.update(
        "INSERT OR IGNORE INTO rest VALUES (?, ?, ?)", goal, file.name(), converted)) {
      return;
    }
    Rest rival = Objects.requireNonNull(at(goal));
    StoreException collision =
        StoreException.invalid(
            pass.uri(goal),
            "would be the name of both "
                + rival.item().uri()
                + " and "
                + file.item().uri()
                + ". Rename one, or --exclude it.");
    if (untouched) {
      throw collision;
    }
    pass.fail(catalog, rival.file().item(), collision);
    pass.fail(catalog, file.item(), collision);
  }

  private boolean isItself(Item source, String name) {
    return source.entry().path().equals(pass.path(name))
        && source.store().identity().equals(pass.target().identity());
  }

  private static final String SELECT =
      "SELECT goal, converted, source.* FROM rest JOIN source USING (name) WHERE ";

  private Rest rest(ResultSet row) throws SQLException {
    Catalog.File file = catalog.file(row, 2);
    Item item = file.item();
    return new Rest(
        new Item(row.getString(1), item.entry(), item.store(), item.selected()),
        file,
        row.getBoolean(2));
  }

  private @Nullable Rest at(String goal) throws StoreException {
    return catalog.tables.first(SELECT + "goal = ?", this::rest, goal);
  }

  /** Those that meet a condition in SQL. */
  Scratch.Scan<Rest> all(String condition) {
    return catalog.tables.scan(SELECT + "fate = 'OPEN' AND " + condition, "goal", this::rest);
  }

  /** For a reader that counts the files that it finds. */
  Cursor sources(String condition) {
    Scratch.Scan<Rest> all = all(condition);
    return () -> {
      Rest next = all.next();
      if (next != null && next.file().isCounted()) {
        pass.progress().handedOn(next.item().entry().size());
      }
      return next == null ? null : next.item();
    };
  }

  /** Only what may be surplus is selected. */
  Cursor counterparts() {
    Scratch.Scan<Catalog.Held> all = catalog.targets(Catalog.INSIDE);
    return () -> {
      Catalog.Held next = all.next();
      if (next == null) {
        return null;
      }
      Item item = next.item();
      boolean ordinary = next.role() == Catalog.Role.DATA || next.role() == Catalog.Role.OTHER;
      return new Item(item.name(), item.entry(), item.store(), ordinary && covers(item));
    };
  }

  /** Whether the job's names take in this one, and every name that it can have been made from. */
  boolean covers(Item item) throws StoreException {
    Codec codec = pass.codec();
    boolean renamed = codec != null && item.entry().isFile() && Codec.of(item.name()) == codec;
    try {
      for (Tree tree : pass.placement().counterparts()) {
        Selection selection = tree.selection();
        if (tree.root().isDirectory()
            ? item.name().startsWith(tree.name())
            : item.name().equals(tree.name())) {
          return selection.selects(item.name())
              && (!renamed
                  || selection == Selection.ALL
                  || Codec.variants(item.name()).stream().allMatch(selection::selects));
        }
      }
      return false;
    } catch (UncheckedIOException e) {
      throw Selection.refusal(e);
    }
  }

  @Override
  public @Nullable Codec codecFor(Item source) throws StoreException {
    Rest rest = pass.codec() == null ? null : at(source.name());
    return rest != null && rest.converted() ? pass.codec() : null;
  }

  /** Whether a move must leave this source, which the grouping pattern does not match. */
  boolean stays(Item source) {
    try {
      Rest rest = at(source.name());
      // One that an earlier run merged comes under its own name.
      Catalog.File file =
          rest != null && rest.item().uri().equals(source.uri())
              ? rest.file()
              : catalog.source(source.name());
      return file != null
          && file.role() == Catalog.Role.UNMATCHED
          && file.item().uri().equals(source.uri());
    } catch (StoreException planIsBroken) {
      return true;
    }
  }

  @Override
  public void permit(Item source, @Nullable Entry existing) throws StoreException {
    String name = source.name();
    if (existing == null) {
      if (pass.codec() == null) {
        narrowGuard.permit(source, null);
      }
      refuseSecondCopy(source);
      return;
    }
    narrowGuard.permit(source, existing);
    Catalog.Held held = catalog.target(name);
    MergedFiles.Output output =
        OwnNames.isRecord(name) ? records.outputWithRecord(name) : records.output(name);
    if (output != null
        ? !isLaterCopyOf(output)
        : held != null && held.role() == Catalog.Role.OUTPUT) {
      throw PlainJobs.wouldReplace(pass.uri(name));
    }
    if (pass.merging() != null
        && pass.is(Job.Kind.MOVE)
        && pass.job().existing() != Existing.OVERWRITE
        && !OwnNames.isMarker(name)
        && !stays(source)) {
      throw new StoreException(
          StoreException.Kind.CONFLICT,
          pass.uri(name),
          "has other content, and may be the only copy of a file that was moved earlier. Rename the source, or add --overwrite.");
    }
  }

  /**
   * Whether the source is itself a merged tree, and has this merged file or what replaced it there.
   */
  private boolean isLaterCopyOf(MergedFiles.Output output) throws StoreException {
    Item record = catalog.inSource(OwnNames.recordOf(output.name()));
    if (record == null || !record.entry().isFile()) {
      return false;
    }
    MergeRecord.Roster roster = new MergeRecord.Roster();
    MergeRecord.Header theirs =
        MergeRecord.read(pass.workplace(), record, (header, member) -> roster.add(member));
    MergeRecord.Header ours = output.header();
    boolean same = theirs.size() == ours.size() && theirs.crc32c().equals(ours.crc32c());
    return same || roster.digest().equals(output.roster());
  }

  /** A mirror deletes the other copy, and anything else would leave the records there twice. */
  private void refuseSecondCopy(Item source) throws StoreException {
    if (pass.is(Job.Kind.MIRROR) || OwnNames.isHidden(source.name())) {
      return;
    }
    for (String other : catalog.variants("target", source.name(), "role = 'DATA'")) {
      if (at(other) != null || isItself(source, other)) {
        continue;
      }
      if (!pass.job().shape().isPlain()) {
        throw PlainJobs.secondCopy(source, pass.uri(other));
      }
      secondCopies.refuse(source, Objects.requireNonNull(catalog.target(other)).item());
    }
  }
}
