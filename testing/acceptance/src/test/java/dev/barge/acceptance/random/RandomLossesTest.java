package dev.barge.acceptance.random;

import static dev.barge.testkit.objectstore.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.objectstore.Operation.COPY_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECT;
import static dev.barge.testkit.objectstore.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static dev.barge.testkit.objectstore.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.random.JobSpec.Option;
import dev.barge.acceptance.random.JobSpec.Verb;
import dev.barge.acceptance.random.TrackedTrees.Content;
import dev.barge.acceptance.random.TrackedTrees.Place;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.LedgerDamage;
import dev.barge.acceptance.support.Run;
import dev.barge.acceptance.support.SiteFixture;
import dev.barge.acceptance.support.Subtree;
import dev.barge.core.Execution;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import dev.barge.testkit.objectstore.Fault;
import dev.barge.testkit.objectstore.S3Request;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random jobs among three trees, from two machines, with second jobs, an outside writer, reused
 * names, rot, lost state, faults and kills. {@link LossOracle} has the rules.
 *
 * <p>{@code -Dbarge.rounds=N -Dbarge.seed=S} plays the seeds from S on. A seed fixes what is tried,
 * but not the order in which a job's threads come to their files.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class RandomLossesTest extends SiteFixture {
  private static final int ROUNDS = Integer.getInteger("barge.rounds", 20);
  private static final long FIRST_SEED = Long.getLong("barge.seed", 1);
  private static final int TREES = 3;
  private static final int STEPS = 4;
  private static final int ROUNDS_PER_KILL = 20;
  private static final long LOOK_MILLIS = 4;
  private static final String LEASE = "fs.barge.merge.lease.seconds";
  private static final String AT_ONCE = "barge.concurrency.max";

  /** Short, since the next job may have to wait it out. */
  private static final String LEASE_THAT_MAY_BE_LEFT = "1";

  /** Long enough that a busy machine does not let it lapse. */
  private static final String LEASE_BESIDE_ANOTHER = "4";

  private static final Map<String, Integer> happened = new ConcurrentSkipListMap<>();

  private final Map<String, String> settings = new HashMap<>();
  private Scenario scenario;
  private TrackedTrees tracked;
  private StateModel model;
  private ExternalWriter writer;

  private enum Company {
    NONE,
    FAULTS,
    KILL,
    OUTSIDER,
    JOB_WITHIN,
    JOB_BESIDE
  }

  static LongStream seeds() {
    return LongStream.range(FIRST_SEED, FIRST_SEED + ROUNDS);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void noContentIsGoneThatNoCommandAskedToBeGone(long seed) {
    scenario = new Scenario(seed);
    try {
      play(seed % ROUNDS_PER_KILL == 0);
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "Play it again with -Dbarge.rounds=1 -Dbarge.seed=%d%n%s%n%s"
              .formatted(seed, e, scenario.trace()),
          e);
    }
  }

  /** Were these rare, the test would prove little. */
  @AfterAll
  static void everyKindOfTroubleCame() {
    System.out.println(ROUNDS + " rounds: " + happened);
    for (String event : List.of("second job", "outside write", "rot", "lost state", "conflict")) {
      assertThat(happened.getOrDefault(event, 0)).as(event).isGreaterThanOrEqualTo(ROUNDS / 10);
    }
    for (String event : List.of("kill", "kept out by a lock")) {
      assertThat(happened.getOrDefault(event, 0)).as(event).isGreaterThanOrEqualTo(ROUNDS / 100);
    }
  }

  private static void count(String event) {
    happened.merge(event, 1, Integer::sum);
  }

  @AfterEach
  void freeHdfs() throws IOException {
    for (Subtree tree : tracked.trees) {
      if (tree.site instanceof HdfsSite) {
        tree.deleteInSite(Subtree.ROOT);
        tree.deleteInSite(TrackedTrees.BACKUPS);
      }
    }
  }

  private void play(boolean withKill) throws Exception {
    layOut();
    JobSpec spec = new JobSpec(0, Verb.CP, Option.NONE, 0, 1, "");
    for (int step = 0; step < STEPS; step++) {
      spec = next(spec, step == 0);
      play(spec, withKill && step == 1 ? Company.KILL : company(step == 0));
      meddle(spec);
    }
    // Whatever has happened, the way on that a conflict names must be open.
    play(
        new JobSpec(spec.machine(), Verb.MV, Option.BACKUP_DIR, spec.from(), spec.to(), ""),
        Company.NONE);
  }

  private void layOut() throws IOException {
    List<Subtree> trees = new ArrayList<>();
    for (int tree = 0; tree < TREES; tree++) {
      Site.Type type =
          scenario.pick(List.of(Site.Type.LOCAL, Site.Type.HDFS, Site.Type.FAKE, Site.Type.FAKE));
      trees.add(new Subtree(site(type), fake()));
      settings.putAll(trees.get(tree).site.settings());
      // With a key of its own, the server cannot be asked to do the copying.
      boolean ownKey = type == Site.Type.FAKE && scenario.oneIn(2);
      if (ownKey) {
        String bucket = "fs.s3a.bucket." + trees.get(tree).bucket();
        fake().accounts().addKey("KEY" + tree, "secret");
        settings.putAll(
            Map.of(bucket + ".access.key", "KEY" + tree, bucket + ".secret.key", "secret"));
      }
      scenario.log(new Place(tree, "") + " is " + type + (ownKey ? ", with its own key" : ""));
    }
    // Else each read of a rotten block takes many seconds.
    settings.put("dfs.client.retry.window.base", "1");
    settings.put("barge.attempts", "2");
    tracked = new TrackedTrees(trees);
    model = new StateModel(tracked);
    writer = new ExternalWriter(scenario, tracked, model);
    for (int tree = 0; tree < TREES; tree++) {
      for (String name : ExternalWriter.NAMES) {
        if (scenario.oneIn(tree == 1 ? 5 : 2)) {
          writer.writeNew(new Place(tree, name));
        }
      }
    }
  }

  /** Mostly for the same pair on the same machine, since that is what state is kept for. */
  private JobSpec next(JobSpec last, boolean isFirst) {
    Verb verb = isFirst && scenario.oneIn(2) ? Verb.CP : verb();
    int machine = scenario.oneIn(6) ? 1 - last.machine() : last.machine();
    String below = scenario.oneIn(4) ? below() : last.below();
    return switch (scenario.below(10)) {
      case 0 -> spec(machine, verb, last.to(), last.from(), below);
      case 1 -> spec(machine, verb, third(last), last.to(), below);
      case 2 -> spec(machine, verb, last.from(), third(last), below);
      default -> spec(machine, verb, last.from(), last.to(), below);
    };
  }

  /** A job from the other machine that meets the first. */
  private JobSpec rival(JobSpec first) {
    int machine = 1 - first.machine();
    String below = scenario.oneIn(3) ? below() : first.below();
    return switch (scenario.below(7)) {
      case 0, 1 -> spec(machine, Verb.MV, first.to(), first.from(), below);
      case 2 -> spec(machine, Verb.MV, third(first), first.to(), below);
      case 3 -> spec(machine, Verb.MIRROR, third(first), first.to(), below);
      case 4 -> spec(machine, verb(), first.from(), first.to(), below);
      default -> {
        int from = scenario.below(TREES);
        yield spec(machine, verb(), from, (from + 1 + scenario.below(TREES - 1)) % TREES, below);
      }
    };
  }

  private static int third(JobSpec spec) {
    return TREES - spec.from() - spec.to();
  }

  private Verb verb() {
    return scenario.pick(List.of(Verb.CP, Verb.MIRROR, Verb.MV, Verb.MV));
  }

  private String below() {
    return scenario.oneIn(3) ? "d/" : "";
  }

  private JobSpec spec(int machine, Verb verb, int from, int to, String below) {
    Option option = scenario.oneIn(3) ? scenario.pick(List.of(Option.values())) : Option.NONE;
    boolean keeps = option == Option.NO_CLOBBER || option == Option.IMMUTABLE;
    return new JobSpec(
        machine, verb, keeps && verb == Verb.MIRROR ? Option.NONE : option, from, to, below);
  }

  private Company company(boolean isFirst) {
    return scenario.oneIn(3) || (isFirst && scenario.oneIn(2))
        ? Company.NONE
        : scenario.pick(
            List.of(
                Company.FAULTS,
                Company.OUTSIDER,
                Company.OUTSIDER,
                Company.JOB_WITHIN,
                Company.JOB_BESIDE));
  }

  /** What happens between two steps. */
  private void meddle(JobSpec last) throws IOException {
    for (int edits = scenario.below(5); edits > 0; edits--) {
      writer.edit(scenario.oneIn(3) ? last.to() : last.from());
    }
    if (scenario.oneIn(4) && writer.rot(scenario.oneIn(4) ? last.from() : last.to())) {
      count("rot");
    }
    Path state = state(last.machine());
    if (scenario.oneIn(8) && Files.exists(state)) {
      scenario.log("  machine %d loses its state".formatted(last.machine()));
      Files.move(state, Files.createTempDirectory(scratch, "lost").resolve("state"));
      model.stateLost(last.machine());
      count("lost state");
    } else if (scenario.oneIn(8)) {
      LedgerDamage damage = scenario.pick(List.of(LedgerDamage.values()));
      scenario.log("  ledgers of machine %d: %s".formatted(last.machine(), damage));
      damage.inflict(state, scenario.below(Integer.MAX_VALUE));
      model.ledgersDamaged(last.machine());
    }
  }

  private Path state(int machine) {
    return scratch.resolve("state-" + machine);
  }

  private void play(JobSpec spec, Company company) throws Exception {
    boolean two = company == Company.JOB_WITHIN || company == Company.JOB_BESIDE;
    JobSpec rival = rival(spec);
    supply(spec);
    if (two) {
      // Equal files are what lets each job rely on the other's.
      if (scenario.oneIn(2)) {
        writer.copyTree(spec.from(), spec.to());
      }
      supply(rival);
    }
    Step step = new Step(tracked.files());
    step.specs.add(spec);
    scenario.log("%s, with %s, on %s".formatted(spec, company, step.before));
    Map<String, String> more = new HashMap<>();
    if (company == Company.FAULTS || (company != Company.NONE && scenario.oneIn(6))) {
      step.troubled = true;
      RandomFaults.inject(scenario, fake());
      more.put(LEASE, LEASE_THAT_MAY_BE_LEFT);
    }
    if (two) {
      more.put(LEASE, LEASE_BESIDE_ANOTHER);
    }
    boolean succeeded = false;
    switch (company) {
      case NONE -> succeeded = run(spec, more, (outcome, execution) -> {});
      case FAULTS -> runAndPerhapsCancel(spec, more);
      case KILL -> runAndKill(step, spec);
      case OUTSIDER -> new Intrusion(step, null, more).play();
      case JOB_WITHIN -> new Intrusion(step, rival, more).play();
      case JOB_BESIDE -> race(step, rival, more);
    }
    fake().awaitNoClients();
    fake().faults().clear();
    judge(step, company == Company.NONE, succeeded);
  }

  /** A source that is missing or empty would be refused, and prove nothing. */
  private void supply(JobSpec spec) throws IOException {
    if (tracked.trees.get(spec.from()).fileNames().stream()
        .noneMatch(name -> name.startsWith(spec.below()))) {
      for (String name : ExternalWriter.NAMES) {
        if (name.equals("d/a") || scenario.oneIn(2)) {
          writer.writeNew(new Place(spec.from(), name));
        }
      }
    }
  }

  private void judge(Step step, boolean alone, boolean succeeded) throws IOException {
    Map<Place, Content> after = tracked.files();
    scenario.log("  now " + after);
    LossOracle oracle = new LossOracle(model, step, after);
    oracle.checkNothingIsLost();
    if (alone) {
      oracle.checkWorkIsDone(succeeded);
    }
    assertThat(scenario.trace()).doesNotContain("internal error");
    model.add(step, after);
  }

  /** Runs the job in this JVM, and returns whether it succeeded. */
  private boolean run(JobSpec spec, Map<String, String> more, BiConsumer<Outcome, Execution> hook)
      throws StoreException {
    List<Execution> running = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void finished(Outcome outcome) {
            if (outcome.error() != null) {
              log(spec, outcome.error().getMessage());
            }
            hook.accept(outcome, running.get(0));
          }

          @Override
          public void notice(String sentence) {
            log(spec, sentence);
          }
        };
    var job = spec.job(tracked).environment(barge(spec).environment()).settings(settings);
    running.add(new Execution(job.settings(more).build(), listener));
    try (Execution execution = running.get(0)) {
      Result result = execution.run();
      if (result.stoppedBy() != null) {
        log(spec, "stopped: " + result.stoppedBy().getMessage());
      }
      return result.succeeded();
    } catch (StoreException refusal) {
      log(spec, "refused: " + refusal.getMessage());
      return false;
    }
  }

  private Barge barge(JobSpec spec) {
    return barge().with("BARGE_STATE_DIR", state(spec.machine()).toString());
  }

  private void log(JobSpec spec, String message) {
    scenario.log("  %d> %s".formatted(spec.machine(), message));
    if (message.contains("another run is")) {
      count("kept out by a lock");
    } else if (message.contains("--overwrite")) {
      count("conflict");
    }
  }

  private void runAndPerhapsCancel(JobSpec spec, Map<String, String> more) throws StoreException {
    String last = scenario.oneIn(2) ? scenario.pick(ExternalWriter.NAMES) : "";
    Action action = scenario.pick(List.of(Action.COPIED, Action.REPLACED, Action.DELETED));
    run(
        spec,
        more,
        (outcome, execution) -> {
          if (outcome.action() == action && outcome.name().compareTo(last) >= 0) {
            execution.cancel();
          }
        });
  }

  /** The kill comes once so many names have come or gone, locks and work files included. */
  private void runAndKill(Step step, JobSpec spec) throws Exception {
    step.troubled = true;
    int changes = 1 + scenario.below(spec.verb() == Verb.CP ? 1 : 4);
    List<String> words = new ArrayList<>(spec.words(tracked));
    settings.forEach((key, value) -> words.add(1, "-D" + key + "=" + value));
    words.addAll(1, List.of("-D" + AT_ONCE + "=1", "-D" + LEASE + "=" + LEASE_THAT_MAY_BE_LEFT));
    Set<String> last = namesOf(spec);
    Barge.Started started = barge(spec).start(words.toArray(String[]::new));
    try {
      while (changes > 0 && !started.process().waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
        Set<String> now = namesOf(spec);
        changes -= now.equals(last) ? 0 : 1;
        last = now;
      }
    } finally {
      started.process().destroyForcibly();
    }
    Run run = started.await();
    scenario.log("  exit " + run.exit() + ": " + run.err());
    count(run.exit() == Barge.Started.KILLED ? "kill" : "kill that came late");
  }

  private Set<String> namesOf(JobSpec spec) {
    Set<String> names = new HashSet<>(tracked.trees.get(spec.from()).fileNames());
    names.addAll(tracked.trees.get(spec.to()).everything());
    return names;
  }

  private void race(Step step, JobSpec rival, Map<String, String> more) throws Exception {
    step.specs.add(rival);
    scenario.log("  beside it " + rival);
    count("second job");
    FutureTask<Boolean> second = new FutureTask<>(() -> run(rival, more, (outcome, job) -> {}));
    new Thread(second, "rival").start();
    try {
      run(step.specs.get(0), more, (outcome, job) -> {});
    } finally {
      second.get();
    }
  }

  /**
   * Holds a job up at chosen points, while the outside writer acts or a whole second job runs.
   *
   * <p>No store can close two windows: that between the last look at a file and a rename or delete
   * that takes no condition, and that between a move's last look at a copy and the delete of its
   * source. So the writer touches a name only while the job is held at a point outside of them.
   */
  private final class Intrusion {
    private final Step step;
    private final JobSpec spec;
    private final JobSpec rival;
    private final Map<String, String> more;
    private final boolean oneAtATime = scenario.oneIn(2);
    private final boolean writes;
    private final boolean waitsForDelete;
    private final List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean rivalRuns;
    private int pointsToRival = scenario.below(2);

    Intrusion(Step step, JobSpec rival, Map<String, String> more) {
      this.step = step;
      this.spec = step.specs.get(0);
      this.rival = rival;
      this.more = more;
      this.writes = rival == null || scenario.oneIn(4);
      int deletedFrom = spec.verb() == Verb.MV ? spec.from() : spec.to();
      this.waitsForDelete =
          spec.verb() != Verb.CP
              && tracked.trees.get(deletedFrom).site instanceof FakeSite
              && !scenario.oneIn(3);
    }

    void play() throws Exception {
      fake()
          .faults()
          .on(
              GET_OBJECT,
              PUT_OBJECT,
              COPY_OBJECT,
              COMPLETE_MULTIPART_UPLOAD,
              DELETE_OBJECT,
              DELETE_OBJECTS)
          .where(request -> !rivalRuns && !request.key().contains(".barge-"))
          .where(request -> !request.key().endsWith("/"))
          .inject(Fault.before(this::beforeRequest));
      Map<String, String> own = new HashMap<>(more);
      own.put(AT_ONCE, oneAtATime ? "1" : "64");
      run(spec, own, (outcome, execution) -> afterFile(outcome));
      if (!failures.isEmpty()) {
        throw new AssertionError(failures.get(0));
      }
    }

    private void beforeRequest(S3Request request) {
      if (request.operation() == DELETE_OBJECT || request.operation() == DELETE_OBJECTS) {
        // The delete is conditional, so the side that it is aimed at is open to the writer.
        int tree = spec.verb() == Verb.MV ? spec.from() : spec.to();
        Subtree side = tracked.trees.get(tree);
        if (side.site instanceof FakeSite && side.bucket().equals(request.bucket())) {
          at("a delete", List.of(tree), null, true);
        }
      } else if (request.key().startsWith(Subtree.ROOT)) {
        String name = request.key().substring(Subtree.ROOT.length());
        at(request.operation() + " " + name, List.of(spec.from(), spec.to()), name, false);
      }
    }

    /** A move has not yet taken its last look at this file. */
    private void afterFile(Outcome outcome) {
      boolean sent = outcome.action() == Action.COPIED || outcome.action() == Action.REPLACED;
      if (sent || outcome.action() == Action.SKIPPED) {
        String name = spec.below() + outcome.name();
        // This is then the job's only worker, so no other name is in a window either.
        at(
            outcome.action() + " " + name,
            List.of(spec.from(), spec.to()),
            name,
            sent && oneAtATime);
      }
    }

    /** {@code reached} is the job's file, up to which it has listed. Null if it has listed all. */
    private synchronized void at(
        String point, List<Integer> sides, String reached, boolean anyName) {
      try {
        if (rival != null
            && !step.nested
            && (reached == null || (!waitsForDelete && pointsToRival-- == 0))) {
          scenario.log("  at %s comes %s".formatted(point, rival));
          count("second job");
          step.specs.add(rival);
          step.nested = true;
          rivalRuns = true;
          run(rival, more, (outcome, execution) -> {});
          rivalRuns = false;
        }
        if (writes && scenario.oneIn(2)) {
          String name = anyName ? scenario.pick(ExternalWriter.NAMES) : reached;
          scenario.log("  at " + point);
          count("outside write");
          writer.interfere(
              step,
              new Place(scenario.pick(sides), name),
              reached == null || name.compareTo(reached) <= 0);
        }
      } catch (Exception | AssertionError | LinkageError e) {
        failures.add(e);
      }
    }
  }
}
