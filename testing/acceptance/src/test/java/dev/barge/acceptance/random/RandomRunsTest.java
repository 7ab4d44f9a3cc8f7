package dev.barge.acceptance.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.LedgerDamage;
import dev.barge.acceptance.support.PairFixture;
import dev.barge.acceptance.support.Run;
import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.JobBuilder;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.job.JobSpec;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import dev.barge.testkit.objectstore.OpenUpload;
import dev.barge.testkit.objectstore.Quirk;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random trees and edits, runs that meet faults, cancels and kills, and then a rerun, all under the
 * eyes of a {@link RunOracle}. {@link RandomLossesTest} adds other jobs and writers, and judges
 * which files are conflicts.
 *
 * <p>{@code -Dbarge.rounds=N -Dbarge.seed=S} plays the seeds from S on. A seed fixes what is done
 * to a run, but not how far its threads have come by then.
 */
@Tag("slow")
class RandomRunsTest extends PairFixture {
  private static final int ROUNDS = Integer.getInteger("barge.rounds", 30);

  /** The quick run starts where its few rounds include resumed files. */
  private static final long FIRST_SEED = Long.getLong("barge.seed", 105);

  /** A kill needs a new JVM, which costs as much as several other rounds. */
  private static final int ROUNDS_PER_KILL = 10;

  private static final long LOOK_MILLIS = 4;
  private static final Map<JobSpec.Kind, String> COMMANDS =
      Map.of(JobSpec.Kind.COPY, "cp", JobSpec.Kind.MIRROR, "mirror", JobSpec.Kind.MOVE, "mv");
  private static final List<Action> CHANGES =
      List.of(Action.COPIED, Action.REPLACED, Action.DELETED);
  private static final List<Quirk> DISORDER = List.of(Quirk.SHUFFLED_LISTINGS, Quirk.LATE_DISORDER);
  private static final List<Quirk> QUIRKS =
      List.of(
          Quirk.EMPTY_PAGES,
          Quirk.SHUFFLED_LISTINGS,
          Quirk.LATE_DISORDER,
          Quirk.OPAQUE_ETAGS,
          Quirk.IGNORES_CHECKSUMS,
          Quirk.REJECTS_CHECKSUMS_WITH_400);

  private static final AtomicInteger kills = new AtomicInteger();
  private static final AtomicInteger cancels = new AtomicInteger();
  private static final AtomicInteger resumes = new AtomicInteger();

  private Scenario scenario;
  private RandomEdits sourceEdits;
  private RandomEdits targetEdits;
  private Optional<String> large = Optional.empty();
  private boolean ledgerDamaged;
  private boolean replacesConflicts;
  private boolean targetListsInOrder = true;

  /**
   * When a run is stopped: after so many files are written or deleted, or once so many parts show.
   */
  private record Moment(int files, int parts) {
    static final Moment NEVER = new Moment(Integer.MAX_VALUE, Integer.MAX_VALUE);
  }

  static LongStream seeds() {
    return LongStream.range(FIRST_SEED, FIRST_SEED + ROUNDS);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void nothingIsEverWrongOrLostAndARerunFinishes(long seed) {
    scenario = new Scenario(seed);
    replacesConflicts = seed / ROUNDS_PER_KILL % 2 == 0;
    try {
      play(seed % ROUNDS_PER_KILL == 0);
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "Play it again with -Dbarge.rounds=1 -Dbarge.seed=%d%n%s%n%s"
              .formatted(seed, scenario.trace(), e),
          e);
    }
  }

  /** A run may end before its kill, but were that usual, the test would prove little. */
  @AfterAll
  static void killsLanded() {
    System.out.printf(
        "%d rounds: %s kills, %s cancels, %s resumed runs%n", ROUNDS, kills, cancels, resumes);
    assertThat(kills.get()).isGreaterThanOrEqualTo(ROUNDS / ROUNDS_PER_KILL / 2);
    assertThat(cancels.get()).isGreaterThanOrEqualTo(ROUNDS / 30);
    assertThat(resumes.get()).isGreaterThanOrEqualTo(ROUNDS / 100);
  }

  private void play(boolean withKill) throws Exception {
    choosePair();
    sourceEdits.addSmall(1 + scenario.below(10));
    targetEdits.edit(scenario.below(6));
    if (scenario.oneIn(2)) {
      finish(scenario.pick(List.of(JobSpec.Kind.COPY, JobSpec.Kind.MIRROR)));
      edit();
    }
    if (scenario.oneIn(withKill ? 2 : 5)) {
      large = Optional.of(sourceEdits.addLarge());
    }
    JobSpec.Kind kind =
        scenario.pick(List.of(JobSpec.Kind.COPY, JobSpec.Kind.MIRROR, JobSpec.Kind.MOVE));
    if (withKill) {
      sourceEdits.addSmall(4);
      killedRun(kind);
      betweenRuns();
    }
    if (!withKill || scenario.oneIn(3)) {
      troubledRun(kind);
      betweenRuns();
    }
    assertTidy(finish(kind));
    // Until disorder shows, a file that is listed late is taken for missing.
    if (kind != JobSpec.Kind.MOVE && scenario.oneIn(3) && targetListsInOrder) {
      assertThat(finish(kind).copied()).as("files sent with nothing changed").isZero();
    }
    // A copy deletes nothing, so it takes a mirror to make the trees equal.
    if (kind != JobSpec.Kind.MOVE) {
      sourceEdits.rewriteAny();
      targetEdits.rewriteAny();
      finish(JobSpec.Kind.MIRROR);
    }
  }

  private void choosePair() throws IOException {
    List<Site.Type> types =
        List.of(Site.Type.LOCAL, Site.Type.HDFS, Site.Type.FAKE, Site.Type.FAKE);
    Site.Type from = scenario.pick(types);
    Site.Type to = scenario.pick(types);
    pair(from, to);
    scenario.log(from + " to " + to);
    if (!scenario.oneIn(3)) {
      separateKeys();
    }
    if (scenario.oneIn(3)) {
      fake().pageSize(1 + scenario.below(4));
    }
    if (scenario.oneIn(3)) {
      Quirk quirk = scenario.pick(QUIRKS);
      scenario.log("  quirk: " + quirk);
      fake().enable(quirk);
      targetListsInOrder = to != Site.Type.FAKE || !DISORDER.contains(quirk);
    }
    sourceEdits = new RandomEdits(scenario, "source", source, target);
    targetEdits = new RandomEdits(scenario, "target", target, source);
  }

  private void edit() throws IOException {
    sourceEdits.rewriteAny();
    sourceEdits.edit(scenario.below(6));
    targetEdits.edit(scenario.below(3));
  }

  private void betweenRuns() throws IOException {
    if (scenario.oneIn(2)) {
      edit();
    }
    if (large.isPresent() && scenario.oneIn(3)) {
      sourceEdits.rewrite(large.get());
    }
    if (scenario.oneIn(4)) {
      LedgerDamage damage = scenario.pick(List.of(LedgerDamage.values()));
      scenario.log("  ledger: " + damage);
      damage.inflict(state(), scenario.below(Integer.MAX_VALUE));
      ledgerDamaged = true;
    }
  }

  /** A source that is missing would be refused, and prove nothing. */
  private RunOracle begin(JobSpec.Kind kind, String how) throws IOException {
    if (source.fileNames().isEmpty()) {
      sourceEdits.addSmall(1);
    }
    scenario.log(COMMANDS.get(kind) + ", " + how);
    RunOracle oracle = new RunOracle(kind, source, target);
    // Until disorder shows, a key may be written beside a prefix of its name. That loses nothing.
    if (!oracle.canSucceed() && !targetListsInOrder) {
      DISORDER.forEach(fake()::disable);
    }
    return oracle;
  }

  private Summary finish(JobSpec.Kind kind) throws Exception {
    return finish(kind, replacesConflicts);
  }

  /** A run that meets conflicts must do all the rest, and the option must then go on. */
  private Summary finish(JobSpec.Kind kind, boolean replacing) throws Exception {
    RunOracle oracle = begin(kind, replacing ? "undisturbed, replacing conflicts" : "undisturbed");
    Job job = job(kind).replaceConflicts(replacing).build();
    Result result = watch(job, oracle, Moment.NEVER).orElseThrow();
    assertThat(result.succeeded()).as("success").isEqualTo(oracle.canSucceed());
    oracle.checkFinished();
    assertThat(result.summary().onlyInTarget()).isEqualTo(oracle.filesOnlyInTarget());
    assertThat(replacing && oracle.sawConflicts()).as("conflicts despite the option").isFalse();
    return oracle.sawConflicts() ? finish(kind, true) : result.summary();
  }

  private void troubledRun(JobSpec.Kind kind) throws Exception {
    RunOracle oracle = begin(kind, "troubled");
    int attempts = 1 + scenario.below(3);
    int concurrency =
        large.isPresent() && !scenario.oneIn(4) ? 1 : scenario.pick(List.of(1, 2, 64));
    scenario.log("  %d attempts, %d at once".formatted(attempts, concurrency));
    boolean faults =
        (source.site instanceof FakeSite || target.site instanceof FakeSite) && !scenario.oneIn(3);
    if (faults) {
      RandomFaults.inject(scenario, fake());
    }
    Job job =
        job(kind)
            .replaceConflicts(replacesConflicts)
            .settings(
                Map.of("barge.attempts", "" + attempts, "barge.concurrency.max", "" + concurrency))
            .build();
    Moment cancel = faults && !scenario.oneIn(3) ? Moment.NEVER : moment(oracle);
    Optional<Result> result = watch(job, oracle, cancel);
    if (result.isPresent() && result.get().succeeded()) {
      oracle.checkFinished();
    }
  }

  private Moment moment(RunOracle oracle) {
    int due = Math.max(1, oracle.changesDue());
    Moment moment =
        large.isPresent() && !scenario.oneIn(5)
            ? new Moment(due, scenario.oneIn(4) ? 1 : 2)
            : new Moment(1 + scenario.below(due), Integer.MAX_VALUE);
    scenario.log("  stop at " + moment);
    return moment;
  }

  private JobBuilder job(JobSpec.Kind kind) {
    JobBuilder job =
        switch (kind) {
          case MIRROR -> Job.mirror(source.uri(), target.uri());
          case MOVE -> Job.move(List.of(source.uri()), target.uri());
          default -> Job.copy(List.of(source.uri()), target.uri());
        };
    return job.environment(barge().environment()).settings(settings);
  }

  /** Runs the job in this JVM. Empty if the job is refused. */
  private Optional<Result> watch(Job job, RunOracle oracle, Moment cancel) throws Exception {
    List<Execution> running = new ArrayList<>();
    AtomicInteger left = new AtomicInteger(cancel.files());
    Listener listener =
        new Listener() {
          @Override
          public void finished(Outcome outcome) {
            if (outcome.error() != null) {
              notice(outcome.error().getMessage());
              if (outcome.error().getMessage().contains("--overwrite")) {
                oracle.refused(outcome.name());
              }
            }
            if (CHANGES.contains(outcome.action()) && left.decrementAndGet() == 0) {
              running.get(0).cancel();
            }
          }

          @Override
          public void notice(String sentence) {
            scenario.log("  > " + sentence);
          }
        };
    Execution execution = new Execution(job, listener);
    running.add(execution);
    FutureTask<Optional<Result>> run = new FutureTask<>(() -> runToItsEnd(execution));
    Thread thread = new Thread(run, "job");
    thread.start();
    try {
      for (; thread.isAlive(); thread.join(LOOK_MILLIS)) {
        if (hasCome(cancel, oracle)) {
          execution.cancel();
        }
      }
    } finally {
      execution.cancel();
      thread.join();
    }
    Optional<Result> result = run.get();
    checkStopped(oracle);
    return result;
  }

  private Optional<Result> runToItsEnd(Execution execution) {
    try (execution) {
      Result result = execution.run();
      if (result.stoppedBy() != null) {
        scenario.log("  stopped: " + result.stoppedBy().getMessage());
      }
      cancels.addAndGet(result.cancelled() ? 1 : 0);
      resumes.addAndGet(result.summary().bytesResumed() > 0 ? 1 : 0);
      return Optional.of(result);
    } catch (StoreException refusal) {
      scenario.log("  refused: " + refusal.getMessage());
      return Optional.empty();
    }
  }

  private void killedRun(JobSpec.Kind kind) throws Exception {
    RunOracle oracle = begin(kind, "launched");
    Moment kill = moment(oracle);
    List<String> options = new ArrayList<>();
    options.add("-Dbarge.concurrency.max=" + (large.isPresent() ? 1 : 4));
    if (replacesConflicts) {
      options.add("--replace-conflicts");
    }
    String[] line = line(COMMANDS.get(kind), options.toArray(String[]::new));
    Barge.Started started = barge().start(line);
    try {
      while (!started.process().waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
        if (hasCome(kill, oracle)) {
          break;
        }
      }
    } finally {
      started.process().destroyForcibly();
    }
    Run run = started.await();
    scenario.log("  exit " + run.exit() + ": " + run.err());
    kills.addAndGet(run.exit() == Barge.Started.KILLED ? 1 : 0);
    checkStopped(oracle);
    if (run.exit() == 0) {
      oracle.checkFinished();
    }
  }

  /** Has the oracle look at the trees, too. */
  private boolean hasCome(Moment moment, RunOracle oracle) throws IOException {
    return oracle.checkNow() >= moment.files()
        || (moment.parts() < Moment.NEVER.parts() && partsShown() >= moment.parts());
  }

  private void checkStopped(RunOracle oracle) throws Exception {
    fake().awaitNoClients();
    fake().faults().clear();
    oracle.checkNow();
    assertThat(scenario.trace()).doesNotContain("internal error");
  }

  /**
   * A file that still fails keeps its parts. Only its id can prove an upload ours, and that is lost
   * with a reply or with the ledger.
   */
  private void assertTidy(Summary rerun) {
    assertThat(target.locks()).as("locks").isEmpty();
    if (rerun.problems() > 0 && large.isPresent()) {
      return;
    }
    assertThat(target.workFiles()).as("work files").isEmpty();
    assertThat(source.workFiles()).as("work files in the source").isEmpty();
    if (!ledgerDamaged) {
      assertThat(target.uploads()).flatExtracting(OpenUpload::partNumbers).as("parts").isEmpty();
    }
  }
}
