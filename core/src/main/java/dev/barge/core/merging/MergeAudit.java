package dev.barge.core.merging;

import dev.barge.core.compare.CompareMode;
import dev.barge.core.compare.Comparison;
import dev.barge.core.compare.Verdict;
import dev.barge.core.job.JobSpec;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.store.CoarseClock;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.store.Threads;
import dev.barge.store.Verification;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Checks the merge records against the sources and the merged files. Writes nothing. */
record MergeAudit(MergeContext context, Catalog catalog, MergedFiles records) {
  /** Merged files that hold a source file, or of which one may be a new version. */
  static final String CONCERNED =
      "EXISTS (SELECT 1 FROM members WHERE output = outputs.name AND verdict <> 'REUSED')";

  /** How a source file stands to the member of its name. */
  enum Finding {
    SAME,
    /** A verification left it out of its sample, and its size is the same. */
    UNCHECKED,
    /** It starts with all of the member. */
    GROWN,
    CHANGED,
    /**
     * It is another file, since the member was moved, or since it is the same as another member.
     */
    REUSED,
    UNREADABLE;

    boolean differs() {
      return this == GROWN || this == CHANGED;
    }
  }

  /**
   * A source file, and the member of a merged file that has its name.
   *
   * @param leaves the job is to delete the file
   */
  record Claim(
      Item file,
      boolean leaves,
      String output,
      Fingerprint content,
      MergeRecord.Source was,
      Finding verdict) {
    boolean isFromElsewhere() {
      return !was.origin().equals(MergeContext.origin(file));
    }

    /** Whether the file may be another one even if it has the member's bytes. */
    boolean mayBeAnother() {
      return content.length() > 0
          && (isFromElsewhere() || (was.moved() && !was.version().equals(file.entry().version())));
    }
  }

  void run() throws StoreException {
    long listedNanos = System.nanoTime();
    Doubts doubts = new Doubts();
    catalog
        .sources("EXISTS (SELECT 1 FROM members WHERE members.name = source.name)")
        .forEach(file -> judge(file.item(), doubts, listedNanos));
    context.tasks().await();
    records.outputs(context.is(JobSpec.Kind.VERIFY) ? "1" : CONCERNED).forEach(this::check);
    context.tasks().await();
  }

  /** The source files that are in a merged file, or are new versions of what is, by name. */
  List<Claim> claimsOn(MergedFiles.Output output) throws StoreException {
    return claims("output", output.name()).stream()
        .filter(claim -> claim.verdict() != Finding.REUSED)
        .toList();
  }

  private List<Claim> claims(String column, String value) throws StoreException {
    return catalog.tables.query(
        "SELECT members.*, source.* FROM members JOIN source USING (name) WHERE "
            + column
            + " = ? ORDER BY output, members.name",
        row ->
            new Claim(
                catalog.item(row, 9),
                context.is(JobSpec.Kind.MOVE)
                    && catalog.file(row, 9).role() != Catalog.Role.UNMATCHED,
                row.getString(1),
                new Fingerprint(row.getLong(3), row.getInt(4), row.getInt(5)),
                new MergeRecord.Source(row.getString(8), row.getString(6), row.getBoolean(9)),
                Finding.valueOf(Objects.requireNonNullElse(row.getString(7), "UNREADABLE"))),
        value);
  }

  /** Knows whether a verification found fault with a merged file, for the last one asked about. */
  private final class Doubts {
    private String last = "";
    private boolean doubted;

    boolean areOn(String output) throws StoreException {
      if (!output.equals(last)) {
        last = output;
        doubted =
            context.notes().differs(Objects.requireNonNull(catalog.target(output)).item().entry());
      }
      return doubted;
    }
  }

  /** Sources are deleted, and are verified, on more than their versions. */
  private boolean isThorough() {
    return context.is(JobSpec.Kind.MOVE) || context.is(JobSpec.Kind.VERIFY);
  }

  private boolean isSampled() {
    return ThreadLocalRandom.current().nextDouble() < context.job().checking().shareToRead();
  }

  private void judge(Item file, Doubts doubts, long listedNanos) throws StoreException {
    List<Claim> claims = claims("members.name", file.name());
    Entry entry = file.entry();
    boolean unread = context.job().checking().sampled() && !isSampled();
    for (Claim claim : claims) {
      boolean listedAlike =
          !entry.version().isEmpty() && entry.version().equals(claim.was().version());
      if (claim.content().length() == entry.size()
          && (unread
              ? listedAlike || claims.size() == 1
              : listedAlike && !isThorough() && !doubts.areOn(claim.output()))) {
        conclude(
            file,
            claims,
            one ->
                one.equals(claim)
                    ? (unread ? Finding.UNCHECKED : Finding.SAME)
                    : one.was().version().equals(claim.was().version())
                        ? Finding.SAME
                        : Finding.CHANGED);
        return;
      }
    }
    if (!context.is(JobSpec.Kind.VERIFY) && catalog.failIfOpen(file, listedNanos)) {
      claims.forEach(claim -> set(claim, Finding.UNREADABLE));
      return;
    }
    List<Long> lengths =
        claims.stream()
            .map(claim -> claim.content().length())
            .filter(length -> length <= entry.size())
            .distinct()
            .sorted()
            .toList();
    if (lengths.isEmpty()) {
      conclude(file, claims, claim -> Finding.CHANGED);
      return;
    }
    context.tasks().submit(() -> read(file, claims, lengths, listedNanos));
  }

  private void read(Item file, List<Claim> claims, List<Long> lengths, long listedNanos) {
    Consumer<Exception> failed =
        failure -> {
          claims.forEach(claim -> set(claim, Finding.UNREADABLE));
          catalog.fail(file, failure);
        };
    try {
      long settleMillis = CoarseClock.settleMillis(file.store(), file.entry());
      Threads.sleep(settleMillis, listedNanos);
    } catch (StoreException e) {
      failed.accept(e);
      return;
    }
    context
        .tasks()
        .run(new PrefixChecksums(file, lengths))
        .map(
            found -> {
              conclude(file, claims, claim -> verdict(claim, found));
              return true;
            })
        .whenDone(concluded -> {}, failed);
  }

  private Finding verdict(Claim claim, PrefixChecksums.Found found) throws StoreException {
    long length = claim.content().length();
    if (!found.prints().contains(claim.content())) {
      return Finding.CHANGED;
    }
    if (length == claim.file().entry().size()) {
      return Finding.SAME;
    }
    Join.Mode mode = Objects.requireNonNull(records.output(claim.output())).terms().mode();
    // A member that had no records cannot be doubled.
    boolean onlyHeader = mode == Join.Mode.HEADED && length <= found.firstLineBytes();
    return length == 0 || onlyHeader ? Finding.CHANGED : Finding.GROWN;
  }

  private void conclude(Item file, List<Claim> claims, StoreFunction<Claim, Finding> judge)
      throws StoreException {
    Map<Claim, Finding> verdicts = new LinkedHashMap<>();
    List<String> holders = new ArrayList<>();
    for (Claim claim : claims) {
      Finding verdict = judge.apply(claim);
      verdicts.put(claim, verdict);
      if (verdict == Finding.SAME || verdict == Finding.UNCHECKED) {
        holders.add(context.uri(claim.output()));
      }
    }
    for (Map.Entry<Claim, Finding> one : verdicts.entrySet()) {
      Finding verdict = one.getValue();
      boolean reused =
          verdict.differs()
              && (!holders.isEmpty() || (verdict == Finding.CHANGED && one.getKey().was().moved()));
      set(
          one.getKey(),
          holders.size() > 1 ? Finding.UNREADABLE : reused ? Finding.REUSED : verdict);
    }
    Claim lookalike =
        claims.stream()
            .filter(
                claim ->
                    claim.leaves() && verdicts.get(claim) == Finding.SAME && claim.mayBeAnother())
            .findFirst()
            .orElse(null);
    if (lookalike != null && holders.size() == 1) {
      set(lookalike, Finding.UNREADABLE);
      catalog.fail(
          file,
          StoreException.conflict(
              file.uri(),
              "has the name and the bytes of a file that was merged into "
                  + holders.get(0)
                  + ", but may be another, so it is not deleted. To merge it too, rename it. If it is a duplicate, delete it."));
    } else if (holders.size() > 1) {
      catalog.fail(
          file,
          StoreException.conflict(
              file.uri(),
              "is in both "
                  + holders.get(0)
                  + " and "
                  + holders.get(1)
                  + ", so its records are there twice. Remove the one whose inputs are all still in the source."));
    }
  }

  private void set(Claim claim, Finding verdict) {
    catalog.tables.update(
        "UPDATE members SET verdict = ? WHERE output = ? AND name = ?",
        verdict.name(),
        claim.output(),
        claim.file().name());
  }

  private void check(MergedFiles.Output output) throws StoreException {
    Entry entry = output.file().entry();
    boolean doubted = context.notes().differs(entry);
    if (entry.size() != output.header().size()) {
      return;
    }
    if (!isThorough() && !doubted && records.remembers(output)) {
      prove(output, Verification.LEDGER);
      return;
    }
    CompareMode mode =
        doubted
                || isSampled()
                || (context.is(JobSpec.Kind.MOVE) && !context.job().deleting().trustChecksums())
            ? CompareMode.READING
            : context.job().checking().sampled() ? CompareMode.NO_READING : CompareMode.USUAL;
    Consumer<Verdict> judge =
        verdict -> {
          if (verdict.isEqual()) {
            records.remember(output.name(), entry.version(), output.header().crc32c());
          }
          if (verdict.isEqual() || verdict.how() == Verification.NONE) {
            prove(output, verdict.how());
          }
        };
    Comparison comparison = new Comparison(context.tasks(), mode, context.target(), entry);
    Consumer<Exception> failed = failure -> unreadable(output, failure);
    context.tasks().submit(() -> comparison.with(output.header().crc32c()).whenDone(judge, failed));
  }

  private void prove(MergedFiles.Output output, Verification how) {
    catalog.tables.update("UPDATE outputs SET proof = ? WHERE name = ?", how.name(), output.name());
  }

  /** A file that cannot be read is not thereby damaged, and is not made anew. */
  private void unreadable(MergedFiles.Output output, Exception failure) {
    StoreException reason = StoreException.explaining(output.file().uri(), failure);
    if (reason.kind() == StoreException.Kind.LOST) {
      return;
    }
    try {
      for (Claim claim : claimsOn(output)) {
        set(claim, Finding.UNREADABLE);
        catalog.fail(claim.file(), reason);
      }
    } catch (StoreException catalogIsBroken) {
      // The job's next query fails the same way.
    }
  }
}
