package dev.barge.core.merging;

import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Retrier;
import dev.barge.core.state.IndexRow;
import dev.barge.core.write.Producer;
import dev.barge.core.write.SmallFiles;
import dev.barge.store.Access;
import dev.barge.store.Checksum;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Details;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Precondition;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.store.Verification;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The target's merge records: its merged files, and the sources that each holds. */
final class MergedFiles {

  private static final int READ_AT_ONCE = 256;

  private final MergeContext context;
  private final Catalog catalog;
  final RecordCache cache;
  final GoneInputs gone;

  /** The marks that the merged files in the target call for. */
  final Set<String> marks = ConcurrentHashMap.newKeySet();

  private volatile boolean anySidecars;
  private volatile boolean spansDirectories;

  /** Marks work files. Null if nothing may be written. */
  private volatile @Nullable String owner;

  /**
   * A merged file that the target has.
   *
   * @param record the name of the record that is true of it
   * @param proof how it is known to be what the record says; null if it is not, or was not compared
   * @param roster the digest of its members; null if any was moved
   */
  record Output(
      Item file,
      String record,
      MergeRecord.Header header,
      @Nullable Verification proof,
      @Nullable String roster) {
    /** Such a file is outside the job's lock, so neither it nor its record may change. */
    boolean isAbove() {
      return MergeNames.isAbove(name());
    }

    String name() {
      return file.name();
    }

    MergeRecord.Terms terms() {
      return header.terms();
    }
  }

  MergedFiles(MergeContext context, Catalog catalog) {
    this.context = context;
    this.catalog = catalog;
    this.cache = new RecordCache(context);
    this.gone = new GoneInputs(context, catalog);
  }

  /** Call it once the target is locked. */
  void allowChanges(String ownerOfWorkFiles) {
    owner = ownerOfWorkFiles;
  }

  /** Fails if any record cannot be read, since its members would then be merged again. */
  void load() throws StoreException {
    anySidecars = catalog.hasUnder("source", "", "(name GLOB '*.crc' OR name GLOB '*.lzo.index')");
    spansDirectories = context.layout().spansDirectories(context.placement().directory());
    List<Future<Boolean>> reading = new ArrayList<>();
    TempDatabase.Scan<Catalog.Held> records = catalog.targets("role = 'RECORD'");
    try {
      for (Catalog.Held held = records.next(); held != null; held = records.next()) {
        Item record = held.item();
        Item inForce = record.name().endsWith(MergeNames.NEXT) ? null : inForce(record);
        if (inForce != null) {
          reading.add(context.tasks().lookUp(() -> loadUnlessAnothers(inForce)));
        } else if (catalog.target(main(record.name())) == null && isTrue(record)) {
          load(record);
        }
        if (reading.size() == READ_AT_ONCE) {
          awaitAll(reading);
        }
      }
      awaitAll(reading);
    } finally {
      reading.forEach(one -> one.cancel(/* mayInterruptIfRunning= */ false));
    }
  }

  private static void awaitAll(List<Future<Boolean>> reading) throws StoreException {
    for (Future<Boolean> one : reading) {
      Threads.await(one);
    }
    reading.clear();
  }

  private static String main(String record) {
    return record.endsWith(MergeNames.NEXT)
        ? record.substring(0, record.length() - MergeNames.NEXT.length())
        : record;
  }

  /** A run that was making the file anew leaves two records, and the file tells which is true. */
  private Item inForce(Item record) throws StoreException {
    Catalog.Held next = catalog.target(record.name() + MergeNames.NEXT);
    if (next == null) {
      return record;
    }
    if (isTrue(next.item())) {
      return next.item();
    }
    discard(next.item());
    return record;
  }

  private boolean isTrue(Item record) throws StoreException {
    MergeRecord.Header header = MergeRecord.read(context.tasks(), record, (first, member) -> {});
    Item file = outputOf(record, header);
    if (file == null || file.entry().size() != header.size()) {
      return false;
    }
    return new Comparison(context.tasks(), CompareMode.USUAL, file.store(), file.entry())
        .with(header.crc32c())
        .await()
        .isEqual();
  }

  private @Nullable Item outputOf(Item record, MergeRecord.Header header) throws StoreException {
    String name = Names.parent(record.name()) + header.terms().output();
    if (MergeNames.isAbove(name)) {
      Entry file = context.tasks().statFile(context.target(), context.path(name));
      return file == null ? null : new Item(name, file, context.target(), false);
    }
    Catalog.Held held = catalog.target(name);
    return held != null && held.item().entry().isFile() ? held.item() : null;
  }

  /**
   * Another user's private record in a shared directory stops the jobs below it only if it may name
   * their files.
   */
  private boolean loadUnlessAnothers(Item record) throws StoreException {
    try {
      return load(record);
    } catch (StoreException e) {
      if (!MergeNames.isAbove(record.name()) || e.kind() != StoreException.Kind.DENIED) {
        throw e;
      }
      if (spansDirectories) {
        throw e.adding("It may say that this job's files are already merged.");
      }
      return false;
    }
  }

  private boolean load(Item record) throws StoreException {
    String directory = Names.parent(record.name());
    MergeRecord.Roster roster = new MergeRecord.Roster();
    Set<String> due = new HashSet<>();
    MergeRecord.Header header =
        cache.read(
            record,
            (first, member) -> {
              roster.add(member);
              String name = nameOf(record, first, member);
              if (name != null) {
                String output = directory + first.terms().output();
                due.add(Layout.markFor(output, name));
                add(output, name, member);
              }
            });
    String output = directory + header.terms().output();
    boolean above = MergeNames.isAbove(output);
    if (above
        && gone.countIn(output) == 0
        && !catalog.tables.exists("SELECT 1 FROM members WHERE output = ?", output)) {
      return false;
    }
    Item file = outputOf(record, header);
    if (file == null) {
      catalog.tables.update("DELETE FROM members WHERE output = ?", output);
      gone.forget(output);
      if (!above) {
        lost(record, header, output);
      }
      return false;
    }
    if (!above) {
      marks.addAll(due);
    }
    gone.applyAgeAndSize(file);
    String inForce = record.name();
    if (inForce.endsWith(MergeNames.NEXT) && owner != null && !above) {
      rewrite(record, Map.of());
      inForce = main(inForce);
    }
    catalog.addToTarget(file, Catalog.Role.OUTPUT);
    catalog.tables.update(
        "REPLACE INTO outputs VALUES (?, ?, ?, NULL, ?)",
        output,
        inForce,
        MergeRecord.headerLine(header),
        roster.anyMoved() ? null : roster.digest());
    return true;
  }

  /** A member's name below the target, or null if it is of another directory. */
  private @Nullable String nameOf(
      Item record, MergeRecord.Header header, MergeRecord.Member member) {
    String base = header.terms().base(context.path(record.name()));
    return base == null ? null : context.nameOf(base + member.name());
  }

  private void add(String output, String name, MergeRecord.Member member) throws StoreException {
    Fingerprint content = member.content();
    boolean present =
        catalog.tables.update(
            "INSERT INTO members SELECT ?, name, ?, ?, ?, ?, NULL, ?, ? FROM source WHERE name = ? AND role <> 'OTHER'",
            output,
            content.length(),
            content.crc32c(),
            content.crc32(),
            member.source().version(),
            member.source().origin(),
            member.source().moved(),
            name);
    if (!present) {
      gone.consider(output, name, member);
    }
    if (anySidecars) {
      catalog.tables.update("REPLACE INTO absorbed VALUES (?)", name);
    }
  }

  /** Whether the file that a sidecar of the source is about was merged, be it gone by now. */
  boolean absorbed(String subject) throws StoreException {
    return catalog.tables.exists("SELECT 1 FROM absorbed WHERE name = ?", subject);
  }

  /** The run that wrote the record was stopped, or somebody has deleted the merged file. */
  private void lost(Item record, MergeRecord.Header header, String output) {
    if (context.is(JobSpec.Kind.VERIFY)) {
      context.progress().foundFile(0);
      context.report(Outcome.of(Action.MISSING, output, "", context.uri(output), header.size()));
    } else if (context.merging() != null || context.is(JobSpec.Kind.MIRROR)) {
      discard(record);
    }
  }

  /** A record that stays is found untrue again by the next run. */
  private void discard(Item record) {
    try {
      if (owner != null && !MergeNames.isAbove(record.name())) {
        cache.forget(record);
        Retrier.Action removal =
            attempt -> ConditionalDelete.deleteVersion(context.target(), record.entry());
        context.tasks().perform(record.uri(), removal);
      }
    } catch (StoreException e) {
      if (!e.isCancelled()) {
        context.tell(
            "The outdated record " + record.uri() + " could not be removed: " + e.reason());
      }
    }
  }

  /** Writes a record anew under its usual name, with news of some members. */
  void rewrite(String record, Map<String, MergeRecord.Source> news) throws StoreException {
    rewrite(context.requireFile(record), news);
  }

  private void rewrite(Item record, Map<String, MergeRecord.Source> news) throws StoreException {
    List<MergeRecord.Member> members = new ArrayList<>();
    MergeRecord.Visitor updating =
        (first, member) -> {
          String name = nameOf(record, first, member);
          MergeRecord.Source now = name == null ? null : news.get(name);
          members.add(
              now == null ? member : new MergeRecord.Member(member.name(), member.content(), now));
        };
    MergeRecord.Header header = MergeRecord.read(context.tasks(), record, updating);
    Details details = context.tasks().details(record.store(), record.entry());

    String main = main(record.name());
    Entry replaced =
        main.equals(record.name())
            ? record.entry()
            : context.tasks().statFile(context.target(), context.path(main));
    SmallFiles.write(
        context.tasks(),
        context.target(),
        new Producer.Companion(
            context.path(main),
            MergeRecord.payload(header, members),
            Precondition.asListed(replaced)),
        Access.both(record.entry().access(), details.attributes().access()),
        Objects.requireNonNull(owner));
    if (record.name().endsWith(MergeNames.NEXT)) {
      discard(record);
    }
  }

  private static final String SELECT =
      "SELECT outputs.*, target.* FROM outputs JOIN target USING (name) WHERE ";

  /** The merged files that meet a condition in SQL. */
  TempDatabase.Scan<Output> outputs(String condition) {
    return catalog.tables.scan(SELECT + condition, "outputs.name", this::output);
  }

  @Nullable Output output(String name) throws StoreException {
    return catalog.tables.first(SELECT + "outputs.name = ?", this::output, name);
  }

  @Nullable Output outputWithRecord(String record) throws StoreException {
    String directory = Names.parent(record);
    return catalog.tables.first(
        SELECT + "outputs.name > ? AND outputs.name < ? AND record = ?",
        this::output,
        directory,
        directory + Catalog.LAST,
        record);
  }

  private Output output(ResultSet row) throws SQLException {
    String proof = row.getString(4);
    return new Output(
        catalog.item(row, 5),
        row.getString(2),
        MergeRecord.parseHeader(row.getBytes(3)),
        proof == null ? null : Verification.valueOf(proof),
        row.getString(5));
  }

  /** Has a later run take this version of a merged file at its record's word. */
  void remember(String output, String version, Checksum crc32c) {
    if (!MergeNames.isAbove(output)) {
      context.ledger().index().put(output, IndexRow.merged(version, crc32c));
    }
  }

  boolean remembers(Output output) {
    IndexRow known = context.ledger().index().at(output.name());
    return known != null
        && known.isOfTarget(output.file().entry())
        && output.header().crc32c().equals(known.checksum());
  }
}
