package dev.barge.acceptance;

import static dev.barge.testkit.s3.Operation.COMPLETE_MULTIPART_UPLOAD;
import static dev.barge.testkit.s3.Operation.COPY_OBJECT;
import static dev.barge.testkit.s3.Operation.DELETE_OBJECT;
import static dev.barge.testkit.s3.Operation.DELETE_OBJECTS;
import static dev.barge.testkit.s3.Operation.GET_OBJECT;
import static dev.barge.testkit.s3.Operation.PUT_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.Estate.Content;
import dev.barge.acceptance.Estate.Place;
import dev.barge.acceptance.Order.Option;
import dev.barge.acceptance.Order.Verb;
import dev.barge.core.Execution;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.StoreException;
import dev.barge.testkit.s3.Fault;
import dev.barge.testkit.s3.S3Request;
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
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random jobs among three trees, from two machines, with second jobs, an outside writer, reused
 * names, rot, lost state, faults and kills. {@link LossReferee} has the rules.
 *
 * <p>{@code -Dbarge.rounds=N -Dbarge.seed=S} plays the seeds from S on. A seed fixes what is tried,
 * but not the order in which a job's threads come to their files.
 */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RandomLossesTest extends SiteFixture {
  private static final int ROUNDS = Integer.getInteger("barge.rounds", 20);
  private static final long FIRST_SEED = Long.getLong("barge.seed", 1);
  private static final int TREES = 3;
  private static final int TURNS = 4;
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
  private Dice dice;
  private Estate estate;
  private History history;
  private Outsider outsider;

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
    dice = new Dice(seed);
    try {
      play(seed % ROUNDS_PER_KILL == 0);
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "Play it again with -Dbarge.rounds=1 -Dbarge.seed=%d%n%s%n%s"
              .formatted(seed, e, dice.story()),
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
    for (Subtree tree : estate.trees) {
      if (tree.site instanceof HdfsSite) {
        tree.deleteInSite(Subtree.ROOT);
        tree.deleteInSite(Estate.BACKUPS);
      }
    }
  }

  private void play(boolean withKill) throws Exception {
    layOut();
    Order order = new Order(0, Verb.CP, Option.NONE, 0, 1, "");
    for (int turn = 0; turn < TURNS; turn++) {
      order = next(order, turn == 0);
      play(order, withKill && turn == 1 ? Company.KILL : company(turn == 0));
      meddle(order);
    }
    // Whatever has happened, the way on that a conflict names must be open.
    play(
        new Order(order.machine(), Verb.MV, Option.BACKUP_DIR, order.from(), order.to(), ""),
        Company.NONE);
  }

  private void layOut() throws IOException {
    List<Subtree> trees = new ArrayList<>();
    for (int tree = 0; tree < TREES; tree++) {
      Site.Type type =
          dice.pick(List.of(Site.Type.LOCAL, Site.Type.HDFS, Site.Type.FAKE, Site.Type.FAKE));
      trees.add(new Subtree(site(type), fake()));
      settings.putAll(trees.get(tree).site.settings());
      // With a key of its own, the server cannot be asked to do the copying.
      boolean ownKey = type == Site.Type.FAKE && dice.oneIn(2);
      if (ownKey) {
        String bucket = "fs.s3a.bucket." + trees.get(tree).bucket();
        fake().accounts().addKey("KEY" + tree, "secret");
        settings.putAll(
            Map.of(bucket + ".access.key", "KEY" + tree, bucket + ".secret.key", "secret"));
      }
      dice.tell(new Place(tree, "") + " is " + type + (ownKey ? ", with its own key" : ""));
    }
    // Else each read of a rotten block takes many seconds.
    settings.put("dfs.client.retry.window.base", "1");
    settings.put("barge.attempts", "2");
    estate = new Estate(trees);
    history = new History(estate);
    outsider = new Outsider(dice, estate, history);
    for (int tree = 0; tree < TREES; tree++) {
      for (String name : Outsider.NAMES) {
        if (dice.oneIn(tree == 1 ? 5 : 2)) {
          outsider.writeNew(new Place(tree, name));
        }
      }
    }
  }

  /** Mostly for the same pair on the same machine, since that is what state is kept for. */
  private Order next(Order last, boolean isFirst) {
    Verb verb = isFirst && dice.oneIn(2) ? Verb.CP : verb();
    int machine = dice.oneIn(6) ? 1 - last.machine() : last.machine();
    String below = dice.oneIn(4) ? below() : last.below();
    return switch (dice.below(10)) {
      case 0 -> order(machine, verb, last.to(), last.from(), below);
      case 1 -> order(machine, verb, third(last), last.to(), below);
      case 2 -> order(machine, verb, last.from(), third(last), below);
      default -> order(machine, verb, last.from(), last.to(), below);
    };
  }

  /** A job from the other machine that meets the first. */
  private Order rival(Order first) {
    int machine = 1 - first.machine();
    String below = dice.oneIn(3) ? below() : first.below();
    return switch (dice.below(7)) {
      case 0, 1 -> order(machine, Verb.MV, first.to(), first.from(), below);
      case 2 -> order(machine, Verb.MV, third(first), first.to(), below);
      case 3 -> order(machine, Verb.MIRROR, third(first), first.to(), below);
      case 4 -> order(machine, verb(), first.from(), first.to(), below);
      default -> {
        int from = dice.below(TREES);
        yield order(machine, verb(), from, (from + 1 + dice.below(TREES - 1)) % TREES, below);
      }
    };
  }

  private static int third(Order order) {
    return TREES - order.from() - order.to();
  }

  private Verb verb() {
    return dice.pick(List.of(Verb.CP, Verb.MIRROR, Verb.MV, Verb.MV));
  }

  private String below() {
    return dice.oneIn(3) ? "d/" : "";
  }

  private Order order(int machine, Verb verb, int from, int to, String below) {
    Option option = dice.oneIn(3) ? dice.pick(List.of(Option.values())) : Option.NONE;
    boolean keeps = option == Option.NO_CLOBBER || option == Option.IMMUTABLE;
    return new Order(
        machine, verb, keeps && verb == Verb.MIRROR ? Option.NONE : option, from, to, below);
  }

  private Company company(boolean isFirst) {
    return dice.oneIn(3) || (isFirst && dice.oneIn(2))
        ? Company.NONE
        : dice.pick(
            List.of(
                Company.FAULTS,
                Company.OUTSIDER,
                Company.OUTSIDER,
                Company.JOB_WITHIN,
                Company.JOB_BESIDE));
  }

  /** What happens between two turns. */
  private void meddle(Order last) throws IOException {
    for (int edits = dice.below(5); edits > 0; edits--) {
      outsider.edit(dice.oneIn(3) ? last.to() : last.from());
    }
    if (dice.oneIn(4) && outsider.rot(dice.oneIn(4) ? last.from() : last.to())) {
      count("rot");
    }
    Path state = state(last.machine());
    if (dice.oneIn(8) && Files.exists(state)) {
      dice.tell("  machine %d loses its state".formatted(last.machine()));
      Files.move(state, Files.createTempDirectory(scratch, "lost").resolve("state"));
      history.stateLost(last.machine());
      count("lost state");
    } else if (dice.oneIn(8)) {
      LedgerDamage damage = dice.pick(List.of(LedgerDamage.values()));
      dice.tell("  ledgers of machine %d: %s".formatted(last.machine(), damage));
      damage.inflict(state, dice.below(Integer.MAX_VALUE));
      history.ledgersDamaged(last.machine());
    }
  }

  private Path state(int machine) {
    return scratch.resolve("state-" + machine);
  }

  private void play(Order order, Company company) throws Exception {
    boolean two = company == Company.JOB_WITHIN || company == Company.JOB_BESIDE;
    Order rival = rival(order);
    supply(order);
    if (two) {
      // Equal files are what lets each job rely on the other's.
      if (dice.oneIn(2)) {
        outsider.copyTree(order.from(), order.to());
      }
      supply(rival);
    }
    Turn turn = new Turn(estate.files());
    turn.orders.add(order);
    dice.tell("%s, with %s, on %s".formatted(order, company, turn.before));
    Map<String, String> more = new HashMap<>();
    if (company == Company.FAULTS || (company != Company.NONE && dice.oneIn(6))) {
      turn.troubled = true;
      RandomFaults.inject(dice, fake());
      more.put(LEASE, LEASE_THAT_MAY_BE_LEFT);
    }
    if (two) {
      more.put(LEASE, LEASE_BESIDE_ANOTHER);
    }
    boolean succeeded = false;
    switch (company) {
      case NONE -> succeeded = run(order, more, (outcome, execution) -> {});
      case FAULTS -> runAndPerhapsCancel(order, more);
      case KILL -> runAndKill(turn, order);
      case OUTSIDER -> new Intrusion(turn, null, more).play();
      case JOB_WITHIN -> new Intrusion(turn, rival, more).play();
      case JOB_BESIDE -> race(turn, rival, more);
    }
    fake().awaitNoClients();
    fake().faults().clear();
    judge(turn, company == Company.NONE, succeeded);
  }

  /** A source that is missing or empty would be refused, and prove nothing. */
  private void supply(Order order) throws IOException {
    if (estate.trees.get(order.from()).fileNames().stream()
        .noneMatch(name -> name.startsWith(order.below()))) {
      for (String name : Outsider.NAMES) {
        if (name.equals("d/a") || dice.oneIn(2)) {
          outsider.writeNew(new Place(order.from(), name));
        }
      }
    }
  }

  private void judge(Turn turn, boolean alone, boolean succeeded) throws IOException {
    Map<Place, Content> after = estate.files();
    dice.tell("  now " + after);
    LossReferee referee = new LossReferee(history, turn, after);
    referee.checkNothingIsLost();
    if (alone) {
      referee.checkWorkIsDone(succeeded);
    }
    assertThat(dice.story()).doesNotContain("internal error");
    history.add(turn, after);
  }

  /** Runs the job in this JVM, and returns whether it succeeded. */
  private boolean run(Order order, Map<String, String> more, BiConsumer<Outcome, Execution> hook)
      throws StoreException {
    List<Execution> running = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void finished(Outcome outcome) {
            if (outcome.error() != null) {
              tell(order, outcome.error().getMessage());
            }
            hook.accept(outcome, running.get(0));
          }

          @Override
          public void notice(String sentence) {
            tell(order, sentence);
          }
        };
    var job = order.job(estate).environment(barge(order).environment()).settings(settings);
    running.add(new Execution(job.settings(more).build(), listener));
    try (Execution execution = running.get(0)) {
      Result result = execution.run();
      if (result.stoppedBy() != null) {
        tell(order, "stopped: " + result.stoppedBy().getMessage());
      }
      return result.succeeded();
    } catch (StoreException refusal) {
      tell(order, "refused: " + refusal.getMessage());
      return false;
    }
  }

  private Barge barge(Order order) {
    return barge().with("BARGE_STATE_DIR", state(order.machine()).toString());
  }

  private void tell(Order order, String message) {
    dice.tell("  %d> %s".formatted(order.machine(), message));
    if (message.contains("another run is")) {
      count("kept out by a lock");
    } else if (message.contains("--overwrite")) {
      count("conflict");
    }
  }

  private void runAndPerhapsCancel(Order order, Map<String, String> more) throws StoreException {
    String last = dice.oneIn(2) ? dice.pick(Outsider.NAMES) : "";
    Action action = dice.pick(List.of(Action.COPIED, Action.REPLACED, Action.DELETED));
    run(
        order,
        more,
        (outcome, execution) -> {
          if (outcome.action() == action && outcome.name().compareTo(last) >= 0) {
            execution.cancel();
          }
        });
  }

  /** The kill comes once so many names have come or gone, locks and work files included. */
  private void runAndKill(Turn turn, Order order) throws Exception {
    turn.troubled = true;
    int changes = 1 + dice.below(order.verb() == Verb.CP ? 1 : 4);
    List<String> words = new ArrayList<>(order.words(estate));
    settings.forEach((key, value) -> words.add(1, "-D" + key + "=" + value));
    words.addAll(1, List.of("-D" + AT_ONCE + "=1", "-D" + LEASE + "=" + LEASE_THAT_MAY_BE_LEFT));
    Set<String> last = namesOf(order);
    Barge.Started started = barge(order).start(words.toArray(String[]::new));
    try {
      while (changes > 0 && !started.process().waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
        Set<String> now = namesOf(order);
        changes -= now.equals(last) ? 0 : 1;
        last = now;
      }
    } finally {
      started.process().destroyForcibly();
    }
    Run run = started.await();
    dice.tell("  exit " + run.exit() + ": " + run.err());
    count(run.exit() == Barge.Started.KILLED ? "kill" : "kill that came late");
  }

  private Set<String> namesOf(Order order) {
    Set<String> names = new HashSet<>(estate.trees.get(order.from()).fileNames());
    names.addAll(estate.trees.get(order.to()).everything());
    return names;
  }

  private void race(Turn turn, Order rival, Map<String, String> more) throws Exception {
    turn.orders.add(rival);
    dice.tell("  beside it " + rival);
    count("second job");
    FutureTask<Boolean> second = new FutureTask<>(() -> run(rival, more, (outcome, job) -> {}));
    new Thread(second, "rival").start();
    try {
      run(turn.orders.get(0), more, (outcome, job) -> {});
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
    private final Turn turn;
    private final Order order;
    private final Order rival;
    private final Map<String, String> more;
    private final boolean oneAtATime = dice.oneIn(2);
    private final boolean writes;
    private final boolean waitsForDelete;
    private final List<Throwable> failures = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean rivalRuns;
    private int pointsToRival = dice.below(2);

    Intrusion(Turn turn, Order rival, Map<String, String> more) {
      this.turn = turn;
      this.order = turn.orders.get(0);
      this.rival = rival;
      this.more = more;
      this.writes = rival == null || dice.oneIn(4);
      int deletedFrom = order.verb() == Verb.MV ? order.from() : order.to();
      this.waitsForDelete =
          order.verb() != Verb.CP
              && estate.trees.get(deletedFrom).site instanceof FakeSite
              && !dice.oneIn(3);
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
      run(order, own, (outcome, execution) -> afterFile(outcome));
      if (!failures.isEmpty()) {
        throw new AssertionError(failures.get(0));
      }
    }

    private void beforeRequest(S3Request request) {
      if (request.operation() == DELETE_OBJECT || request.operation() == DELETE_OBJECTS) {
        // The delete is conditional, so the side that it is aimed at is open to the writer.
        int tree = order.verb() == Verb.MV ? order.from() : order.to();
        Subtree side = estate.trees.get(tree);
        if (side.site instanceof FakeSite && side.bucket().equals(request.bucket())) {
          at("a delete", List.of(tree), null, true);
        }
      } else if (request.key().startsWith(Subtree.ROOT)) {
        String name = request.key().substring(Subtree.ROOT.length());
        at(request.operation() + " " + name, List.of(order.from(), order.to()), name, false);
      }
    }

    /** A move has not yet taken its last look at this file. */
    private void afterFile(Outcome outcome) {
      boolean sent = outcome.action() == Action.COPIED || outcome.action() == Action.REPLACED;
      if (sent || outcome.action() == Action.SKIPPED) {
        String name = order.below() + outcome.name();
        // This is then the job's only worker, so no other name is in a window either.
        at(
            outcome.action() + " " + name,
            List.of(order.from(), order.to()),
            name,
            sent && oneAtATime);
      }
    }

    /** {@code reached} is the job's file, up to which it has listed. Null if it has listed all. */
    private synchronized void at(
        String point, List<Integer> sides, String reached, boolean anyName) {
      try {
        if (rival != null
            && !turn.nested
            && (reached == null || (!waitsForDelete && pointsToRival-- == 0))) {
          dice.tell("  at %s comes %s".formatted(point, rival));
          count("second job");
          turn.orders.add(rival);
          turn.nested = true;
          rivalRuns = true;
          run(rival, more, (outcome, execution) -> {});
          rivalRuns = false;
        }
        if (writes && dice.oneIn(2)) {
          String name = anyName ? dice.pick(Outsider.NAMES) : reached;
          dice.tell("  at " + point);
          count("outside write");
          outsider.interfere(
              turn,
              new Place(dice.pick(sides), name),
              reached == null || name.compareTo(reached) <= 0);
        }
      } catch (Exception | AssertionError | LinkageError e) {
        failures.add(e);
      }
    }
  }
}
