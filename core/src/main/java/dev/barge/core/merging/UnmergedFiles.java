package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.format.Formats;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Cursor;
import dev.barge.core.list.Item;
import dev.barge.core.list.Lookahead;
import dev.barge.core.list.Tree;
import dev.barge.core.names.Selection;
import dev.barge.core.placement.Placement;
import dev.barge.core.plan.DiffInput;
import dev.barge.core.state.IndexRow;
import dev.barge.core.text.FileTally;
import dev.barge.core.transform.Recompression;
import dev.barge.core.write.Transform;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.StoreConsumer;
import dev.barge.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The source's entries that are not merged, under the names that they get, and the target beside
 * them.
 */
final class UnmergedFiles {

  private final MergeContext context;
  private final Catalog catalog;
  private final MergedFiles records;
  private final AtomicBoolean toldOfVariants = new AtomicBoolean();

  /** A source's entry under its name in the target. */
  private record Rest(Item item, Catalog.File file, boolean converted) {}

  UnmergedFiles(MergeContext context, Catalog catalog, MergedFiles records) {
    this.context = context;
    this.catalog = catalog;
    this.records = records;
  }

  /**
   * Gives each its name.
   *
   * @param untouched nothing has been written yet, so that two files with one name can refuse the
   *     job
   * @param emptied hears of each source directory that the walk will only pass through
   */
  void plan(boolean untouched, StoreConsumer<Item> emptied) throws StoreException {
    examineAll();
    TempDatabase.Scan<Catalog.File> files = catalog.sources("fate = 'OPEN'");
    long sidecars = 0;
    for (Catalog.File file = files.next(); file != null; file = files.next()) {
      if (isLeftOut(file) || (isOutdatedSidecar(file) && ++sidecars > 0)) {
        context.progress().handedOn(file.item().entry().size());
        spare(file, isLeftOut(file));
      } else if (isEmptied(file.item())) {
        emptied.accept(file.item());
        catalog.tables.update("UPDATE source SET selected = 0 WHERE name = ?", file.name());
        add(file, file.name(), false, untouched);
      } else {
        boolean converted = isConverted(file);
        spare(file, file.role() == Catalog.Role.OTHER);
        add(
            file,
            converted ? Objects.requireNonNull(context.codec()).rename(file.name()) : file.name(),
            converted,
            untouched);
      }
    }
    if (sidecars > 0 && !context.is(JobSpec.Kind.VERIFY)) {
      context.tell(
          "Left out, as indexes or checksums of bytes that the target does not have: %s."
              .formatted(FileTally.files(sidecars)));
    }
  }

  private boolean isLeftOut(Catalog.File file) {
    return file.role() == Catalog.Role.UNMATCHED
        && !Objects.requireNonNull(context.merging()).copiesOthers();
  }

  /** What an earlier job made of a file that this one passes over is no surplus. */
  private void spare(Catalog.File file, boolean passedOver) {
    if (passedOver && !file.name().endsWith("/")) {
      catalog.markInTarget(file.name(), Catalog.Role.SPARED);
      Codec codec = context.codec();
      if (codec != null) {
        catalog.markInTarget(codec.rename(file.name()), Catalog.Role.SPARED);
      }
    }
  }

  private boolean isOutdatedSidecar(Catalog.File file) throws StoreException {
    String name = file.isCounted() ? MergeNames.subjectOf(file.name()) : null;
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

  /** Whether this directory only looks empty, because its files were merged. */
  private boolean isEmptied(Item item) throws StoreException {
    String name = item.name();
    return item.entry().isDirectory()
        && !name.isEmpty()
        && item.selected()
        && catalog.hasUnder("source", name, "fate IN ('MERGED', 'WAITING')")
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
    Codec codec = context.codec();
    return codec != null
        && !MergeNames.isHidden(name)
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
    Codec codec = context.codec();
    if (codec == null) {
      return;
    }
    TempDatabase.Scan<Catalog.File> files =
        catalog.sources("fate = 'OPEN' AND content IS NULL AND size > 0");
    for (Catalog.File file = files.next(); file != null; file = files.next()) {
      Item item = file.item();
      IndexRow row =
          mayBeConverted(file) ? context.ledger().index().at(codec.rename(item.name())) : null;
      if (mayBeConverted(file)
          && (row == null
              || !row.isOfSource(item.entry(), new Recompression.To(codec).id(item.entry())))) {
        context.tasks().submit(() -> examine(item));
      }
    }
    context.tasks().await();
  }

  private void examine(Item file) {
    context
        .tasks()
        .run(new FormatProbe(file, null, /* wary= */ false, /* whole= */ false))
        .whenDone(
            found -> catalog.holds(file.name(), found.stored(), found.access()),
            failure -> catalog.fail(file, failure));
  }

  private void add(Catalog.File file, String goal, boolean converted, boolean untouched)
      throws StoreException {
    if (converted && isItself(file.item(), goal)) {
      throw StoreException.invalid(
          context.uri(goal), "is the source itself. Choose another target.");
    }
    if (catalog.tables.update(
        "INSERT OR IGNORE INTO rest VALUES (?, ?, ?)", goal, file.name(), converted)) {
      return;
    }
    Rest rival = Objects.requireNonNull(at(goal));
    StoreException collision =
        StoreException.invalid(
            context.uri(goal),
            "would be the name of both %s and %s. Rename one, or --exclude it."
                .formatted(rival.item().uri(), file.item().uri()));
    if (untouched) {
      throw collision;
    }
    catalog.fail(rival.file().item(), collision);
    catalog.fail(file.item(), collision);
  }

  private boolean isItself(Item source, String name) {
    return source.entry().path().equals(context.path(name))
        && source.store().identity().equals(context.target().identity());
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

  /** Call it after {@link #plan}, and before any step. */
  void markTarget() throws StoreException {
    Codec codec = context.codec();
    if (codec != null && all("converted").next() != null) {
      context.mark(codec.label());
    }
  }

  /** Those that meet a condition in SQL. */
  private TempDatabase.Scan<Rest> all(String condition) {
    return catalog.tables.scan(SELECT + "fate = 'OPEN' AND " + condition, "goal", this::rest);
  }

  /** For a reader that counts the files that it finds. */
  private Cursor sources() {
    TempDatabase.Scan<Rest> all = all("1");
    return () -> {
      Rest next = all.next();
      if (next != null && next.file().isCounted()) {
        context.progress().handedOn(next.item().entry().size());
      }
      return next == null ? null : next.item();
    };
  }

  /** Only what may be surplus is selected. */
  private Cursor counterparts() {
    TempDatabase.Scan<Catalog.Held> all = catalog.targets(Catalog.INSIDE);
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
    Codec codec = context.codec();
    boolean renamed = codec != null && item.entry().isFile() && Codec.of(item.name()) == codec;
    for (Tree tree : context.placement().counterparts()) {
      Selection selection = tree.selection();
      if (tree.root().isDirectory()
          ? item.name().startsWith(tree.name())
          : item.name().equals(tree.name())) {
        return Selection.checked(
            () ->
                selection.selects(item.name())
                    && (!renamed
                        || selection == Selection.ALL
                        || Codec.variants(item.name()).stream().allMatch(selection::selects)));
      }
    }
    return false;
  }

  /** Null if the file is copied as it is. */
  @Nullable Transform transformOf(Item source) throws StoreException {
    Codec codec = context.codec();
    Rest rest = codec == null ? null : at(source.name());
    return codec != null && rest != null && rest.converted() ? new Recompression.To(codec) : null;
  }

  /** The two sides, for the walk. */
  DiffInput sides(Placement placement) {
    return new DiffInput(
        placement, new Lookahead(sources()), new Lookahead(counterparts()), this::transformOf);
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
    } catch (StoreException catalogIsBroken) {
      return true;
    }
  }

  /** Fails if the file must not be written, or must not replace what is there. */
  void permit(Item source, @Nullable Entry existing) throws StoreException {
    String name = source.name();
    if (existing == null) {
      refuseStraySidecar(source);
      refuseSecondCopy(source);
      return;
    }
    Catalog.Held held = catalog.target(name);
    MergedFiles.Output output =
        MergeNames.isRecord(name) ? records.outputWithRecord(name) : records.output(name);
    if (output != null
        ? !isLaterCopyOf(output, new Item(name, existing, context.target()))
        : held != null && held.role() == Catalog.Role.OUTPUT) {
      throw MergeDetector.wouldReplace(context.uri(name));
    }
  }

  /**
   * Whether the source is itself a merged tree, and has this merged file or what replaced it there.
   * {@code existing} is the file or its record.
   */
  private boolean isLaterCopyOf(MergedFiles.Output output, Item existing) throws StoreException {
    Item record = catalog.inSource(MergeNames.recordOf(output.name()));
    if (record == null || !record.entry().isFile()) {
      return false;
    }
    if (context.is(JobSpec.Kind.MIRROR) && context.isPlainCopy(existing)) {
      return true;
    }
    MergeRecord.Roster roster = new MergeRecord.Roster();
    MergeRecord.Header theirs =
        MergeRecord.read(context.tasks(), record, (header, member) -> roster.add(member));
    MergeRecord.Header ours = output.header();
    boolean same = theirs.size() == ours.size() && theirs.crc32c().equals(ours.crc32c());
    return same || roster.digest().equals(output.roster());
  }

  /** An earlier move has taken the file that this one describes, and given it other bytes. */
  private void refuseStraySidecar(Item source) throws StoreException {
    String name = MergeNames.subjectOf(source.name());
    Catalog.Held subject =
        name == null || catalog.source(name) != null ? null : catalog.target(name);
    if (subject != null && isRecompressed(source, subject.item())) {
      throw StoreException.conflict(
          source.uri(),
          "is an index or a checksum, and would be wrong for "
              + subject.item().uri()
              + ", which may have been recompressed. Delete it, or --exclude it.");
    }
  }

  /** Readers would get a file's rows twice if it went beside its copy in another codec. */
  private void refuseSecondCopy(Item source) throws StoreException {
    if (MergeNames.isHidden(source.name())) {
      return;
    }
    for (String name : catalog.variants("target", source.name(), "role = 'DATA'")) {
      Item other = Objects.requireNonNull(catalog.target(name)).item();
      boolean deleted =
          context.is(JobSpec.Kind.MIRROR)
              && covers(other)
              && context.coverage().coversInTarget(other)
              && !context.wasMoved(other);
      if (!deleted
          && at(name) == null
          && !isItself(source, name)
          && (!context.job().transforms().isPlain()
              || isRecompressed(source, other)
              || startsWithAllOf(source, other))) {
        throw StoreException.conflict(
            source.uri(),
            "seems to be in the target already, as "
                + other.uri()
                + ", and readers would see both. Run the whole job with the same --codec, or move that away. A mirror replaces it, unless mv put it there.");
      }
    }
  }

  /** A name alone is no proof, since rotated logs have such names too. */
  private boolean mayBeMade(Item source, Item other) throws StoreException {
    String sibling = Names.parent(source.entry().path()) + Names.last(other.name());
    return !context.isPlainCopy(other)
        && context.tasks().statIfPossible(source.store(), sibling) == null;
  }

  private boolean isRecompressed(Item source, Item other) throws StoreException {
    return context.layout().mayBeRecompressed(other.entry().path()) && mayBeMade(source, other);
  }

  /** Only the content tells what a release that left no marks has recompressed. */
  private boolean startsWithAllOf(Item source, Item other) throws StoreException {
    if (!mayBeMade(source, other)) {
      return false;
    }
    try {
      Formats.requirePresent();
      if (Recompression.startsWithAllOf(context.tasks(), source, other)) {
        return true;
      }
    } catch (StoreException e) {
      // Many users may write and not read, and a suffix may lie.
      e.throwUnlessAnswer();
    }
    if (!toldOfVariants.getAndSet(true)) {
      context.tell(
          source.uri()
              + " goes beside "
              + other.uri()
              + ". If that is an older version, made with --codec, readers see both: remove it and any like it.");
    }
    return false;
  }
}
