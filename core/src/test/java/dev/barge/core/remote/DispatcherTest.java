package dev.barge.core.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Promise;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Throughput;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Runs the dispatcher against workers that are only sums, on a clock of the test's own. */
class DispatcherTest {
  private static final long PART = 8 << 20;
  private static final long STEP_NANOS = 10_000_000;

  private final List<Node> nodes = new ArrayList<>();
  private final Map<Long, String> doneBy = new HashMap<>();
  private final List<Exception> failures = new ArrayList<>();
  private final Set<Long> running = new HashSet<>();
  private Dispatcher dispatcher;
  private long nowNanos;
  private long nextId;
  private long cancelledUpTo;

  private record Load(long bytes) implements Task<String> {
    @Override
    public String run(TaskGroup tasks, Meter meter) {
      throw new AssertionError("Only simulated");
    }

    @Override
    public String uri() {
      return "s3://b/f";
    }

    @Override
    public String workDirectoryUri() {
      return "s3://b/";
    }

    @Override
    public Size size() {
      return new Size(1, bytes, 0);
    }
  }

  /** Shares its bandwidth equally among its tasks. */
  private final class Node {
    final WorkerState worker;
    final double bytesPerStep;
    final Map<Long, Double> left = new LinkedHashMap<>();
    final Set<Long> recalled = new HashSet<>();
    boolean refuses;
    int assignments;

    Node(String host, double mibPerSecond) {
      worker = new WorkerState(host, host, this::receive);
      bytesPerStep = mibPerSecond * (1 << 20) * STEP_NANOS / 1e9;
      nodes.add(this);
      dispatcher.connected(worker);
    }

    private void receive(Message message) {
      if (message instanceof Message.Assign assignment) {
        assertThat(running.add(assignment.id())).as("a task is with one worker at a time").isTrue();
        assignments++;
        left.put(
            assignment.id(), (double) assignment.task().size().bytes() + Throughput.BYTES_PER_TASK);
      } else {
        recalled.add(((Message.Recall) message).id());
      }
    }

    void step() {
      double each = bytesPerStep / left.size();
      for (long id : List.copyOf(left.keySet())) {
        boolean finished = left.merge(id, -each, Double::sum) <= 0;
        if (recalled.remove(id) || finished) {
          left.remove(id);
          running.remove(id);
          StoreException failure =
              !finished
                  ? Threads.cancelled()
                  : refuses ? StoreException.invalid(worker.host, "has no role.") : null;
          dispatcher.done(worker, new Message.Done(id, worker.host, failure, 0, List.of()));
        }
      }
    }

    void die() {
      nodes.remove(this);
      running.removeAll(left.keySet());
      dispatcher.lost(worker, "ended");
    }
  }

  private void expect(int workers) {
    dispatcher = new Dispatcher(workers, () -> nowNanos);
  }

  private long submit(Load load, String... hosts) {
    long id = ++nextId;
    Promise<String> result = new Promise<>();
    result.whenDone(host -> assertThat(doneBy.put(id, host)).isNull(), failures::add);
    dispatcher.submit(
        new RemoteTask<>(
            id,
            load,
            List.of(hosts),
            Meter.NONE,
            new RemoteTask.Owner(Runnable::run, () -> id <= cancelledUpTo),
            result));
    return id;
  }

  private void submit(int count, long bytes) {
    for (int i = 0; i < count; i++) {
      submit(new Load(bytes));
    }
  }

  private void step() {
    nowNanos += STEP_NANOS;
    List.copyOf(nodes).forEach(Node::step);
    dispatcher.review();
  }

  /** Returns the simulated seconds so far. */
  private double runToEnd() {
    while (doneBy.size() + failures.size() < nextId) {
      assertThat(nowNanos).isLessThan(1_000_000 * STEP_NANOS);
      step();
    }
    return nowNanos / 1e9;
  }

  @Test
  void theFirstWorkerLeavesTheOthersTheirShare() {
    expect(4);
    submit(128, PART);
    for (int i = 0; i < 4; i++) {
      new Node("n" + i, 10).step();
      step();
    }

    assertThat(runToEnd()).isLessThan(128 * 8.25 / 40 * 1.05);
  }

  @Test
  void manySmallFilesAndAFewLargeOnesEndTogether() {
    expect(2);
    List.of("a", "b").forEach(host -> new Node(host, 100).step());
    submit(4, 128 << 20);
    submit(2048, 0);

    assertThat(runToEnd()).isLessThan(1025.0 / 200 * 1.15);
  }

  @Test
  void aSlowNodeDoesNotHoldUpTheJob() {
    expect(3);
    submit(128, PART);
    Map.of("slow", 0.01, "a", 50.0, "b", 50.0)
        .forEach((host, speed) -> new Node(host, speed).step());

    assertThat(runToEnd()).isLessThan(128 * 8.25 / 100 * 1.3);
    assertThat(doneBy.values()).hasSize(128).doesNotContain("slow");
  }

  @Test
  void partsGoWhereTheirBlocksAre() {
    expect(3);
    List<String> hosts = List.of("a", "b", "c");
    hosts.forEach(host -> new Node(host, 50).step());
    Map<Long, String> holders = new HashMap<>();
    for (int part = 0; part < 480; part++) {
      String holder = hosts.get(part / 16 % 3);
      holders.put(submit(new Load(PART), holder + ".example.com", "elsewhere"), holder);
    }

    runToEnd();

    assertThat(holders.entrySet().stream().filter(doneBy.entrySet()::contains).count())
        .isGreaterThan(400);
  }

  @Test
  void aTaskThatKillsEveryWorkerFailsAlone() {
    expect(1);
    submit(1, PART);
    for (int i = 0; i < Dispatcher.MAX_LOSSES; i++) {
      new Node("n" + i, 1).die();
      nowNanos += 600 * STEP_NANOS;
    }

    assertThat(failures).singleElement().asString().contains("s3://b/f", "4 workers were lost");
    assertThat(dispatcher.takeUntidyDirectories()).containsExactly("s3://b/");
  }

  @Test
  void workersThatAllGoAtOnceCostNoTask() {
    expect(10);
    for (int i = 0; i < 10; i++) {
      new Node("n" + i, 1).step();
    }
    submit(100, PART);

    List.copyOf(nodes).forEach(Node::die);

    assertThat(failures).isEmpty();
  }

  @Test
  void aNodeThatFailsEverythingFailsNothingAndIsLeftOut() {
    expect(2);
    Node broken = new Node("broken", 1000);
    broken.refuses = true;
    submit(5000, 0);
    step();
    new Node("sound", 100).step();

    runToEnd();

    assertThat(failures).isEmpty();
    assertThat(broken.assignments).isLessThan(1000);
  }

  @Test
  void aTaskThatFailsEverywhereIsTriedTwice() {
    expect(3);
    List.of("a", "b", "c").forEach(host -> new Node(host, 1000).refuses = true);
    submit(10, 0);

    runToEnd();

    assertThat(failures).hasSize(10);
    assertThat(nodes.stream().mapToInt(node -> node.assignments).sum()).isEqualTo(20);
  }

  @Test
  void aStopEndsEveryTaskOnce() {
    expect(1);
    new Node("a", 0.001).step();
    submit(500, PART);

    cancelledUpTo = Long.MAX_VALUE;
    dispatcher.stopCancelled();
    submit(1, PART);
    step();

    assertThat(failures).hasSize(501);
    assertThat(running).isEmpty();
  }

  @Test
  void aCancelledPassLeavesTheTasksOfAnother() {
    expect(1);
    new Node("a", 10).step();
    submit(300, PART);
    cancelledUpTo = nextId;
    submit(20, PART);

    dispatcher.stopCancelled();
    runToEnd();

    assertThat(failures).hasSize(300);
    assertThat(doneBy).hasSize(20);
  }
}
