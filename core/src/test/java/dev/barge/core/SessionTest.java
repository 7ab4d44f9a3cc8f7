package dev.barge.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.core.names.Scope;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import dev.barge.testkit.memory.MemorySite;
import dev.barge.testkit.memory.Operation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(20)
class SessionTest {
  @TempDir Path state;
  @AutoClose private final MemorySite source = MemorySite.fileSystem();
  @AutoClose private final MemorySite target = MemorySite.objectStore();
  @AutoClose private final MemorySite disk = MemorySite.fileSystem();

  @AutoClose("shutdownNow")
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private Session open(JobBuilder job) throws StoreException {
    return new Session(job.stateDirectory(state).environment(Map.of()).build(), new Listener() {});
  }

  private JobBuilder copy() {
    return Job.copy(List.of(source.uri("s/")), target.uri("t/"));
  }

  private static Scope names(String... names) {
    return Scope.names(List.of(names));
  }

  private static void await(CountDownLatch latch) throws StoreException {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw Threads.cancelled();
    }
  }

  /** Holds up the write of one file, once it has begun. */
  private static final class Hold {
    final CountDownLatch reached = new CountDownLatch(1);
    final CountDownLatch released = new CountDownLatch(1);

    Hold(MemorySite site, Predicate<String> paths) {
      site.on(Operation.WRITE)
          .paths(paths)
          .times(1)
          .first(
              () -> {
                reached.countDown();
                await(released);
              });
    }
  }

  @Test
  void passesInTurnShareTheLedgerAndCountAlone() throws Exception {
    source.with("s/a", "s/d/b", "s/d/c", "s/e");
    try (Session session = open(copy())) {
      Summary first = session.newPass(names("d", "nothing")).run().summary();
      assertThat(target.names()).containsExactly("t/d/b", "t/d/c");
      Summary second = session.newPass(Scope.ALL).run().summary();

      assertThat(List.of(first.copied(), first.skipped(), first.problems()))
          .containsExactly(2L, 0L, 0L);
      assertThat(List.of(second.copied(), second.skipped())).containsExactly(2L, 2L);
      assertThat(target.count(Operation.READ) + target.count(Operation.DETAILS)).isZero();
      assertThat(first.targetRequests() + second.targetRequests())
          .isEqualTo(target.requests().size());
    }
  }

  @Test
  void aMirrorDeletesOnlyWithinItsScope() throws Exception {
    source.with("s/a", "s/m/keep", "s/z");
    target.with("t/b", "t/m/stale", "t/n", "t/y");
    try (Session session = open(Job.mirror(source.uri("s/"), target.uri("t/")))) {
      assertThat(session.newPass(Scope.range("c", "x")).run().succeeded()).isTrue();
      assertThat(target.names()).containsExactly("t/b", "t/m/keep", "t/y");

      assertThat(session.newPass(names("y", "z")).run().succeeded()).isTrue();
      assertThat(target.names()).containsExactly("t/b", "t/m/keep", "t/z");
    }
  }

  @Test
  void aRangeLeavesTheMarkersOfWhatItCutsThrough() throws Exception {
    source.with(
        "s/_SUCCESS",
        "s/cut/_SUCCESS",
        "s/cut/_delta_log/0.json",
        "s/cut/a",
        "s/cut/z",
        "s/b/_SUCCESS",
        "s/b/a");
    try (Session session = open(copy())) {
      assertThat(session.newPass(Scope.range("", "cut/m")).run().succeeded()).isTrue();
      assertThat(session.newPass(Scope.range("cut/m", null)).run().succeeded()).isTrue();
      assertThat(target.names()).containsExactly("t/b/_SUCCESS", "t/b/a", "t/cut/a", "t/cut/z");

      assertThat(session.newPass(Scope.ALL).run().summary().copied()).isEqualTo(3);
    }
  }

  @Test
  void aRangeKeepsTheIndexOfOtherNames() throws Exception {
    source.with("s/a", "s/m", "s/z");
    try (Session session = open(copy())) {
      session.newPass(Scope.ALL).run();
      assertThat(session.newPass(Scope.range("b", "n")).run().summary().skipped()).isEqualTo(1);
      target.clearRequests();

      assertThat(session.newPass(Scope.ALL).run().summary().skipped()).isEqualTo(3);
      assertThat(target.count(Operation.READ) + target.count(Operation.DETAILS)).isZero();
    }
  }

  @Test
  void aPassEndsFailsOrIsCancelledWhileAnotherGoesOn() throws Exception {
    source.with("s/a", "s/b", "s/c", "s/d");
    Hold slow = new Hold(target, "t/a"::equals);
    Hold doomed = new Hold(target, "t/b"::equals);
    target.on(Operation.WRITE).path("t/c").fail(StoreException.Kind.DENIED);
    try (Session session = open(copy())) {
      Future<Result> going = threads.submit(session.newPass(names("a"))::run);
      Pass cancelled = session.newPass(names("b"));
      Future<Result> stopping = threads.submit(cancelled::run);
      slow.reached.await();
      doomed.reached.await();

      assertThat(session.newPass(names("c")).run().summary().failed()).isEqualTo(1);
      cancelled.cancel();
      assertThat(stopping.get().cancelled()).isTrue();
      assertThat(session.newPass(names("d")).run().succeeded()).isTrue();
      assertThat(going).isNotDone();

      slow.released.countDown();
      assertThat(going.get().succeeded()).isTrue();
      assertThat(target.names()).containsExactly("t/a", "t/d");
    }
  }

  @Test
  void aPassKeepsTheFailuresOfOtherScopes() throws Exception {
    source.with("s/a", "s/b");
    target.on(Operation.WRITE).path("t/a").times(1).fail(StoreException.Kind.DENIED);
    try (Session session = open(copy())) {
      assertThat(session.newPass(Scope.ALL).run().summary().failed()).isEqualTo(1);
      assertThat(session.newPass(Scope.range("b", null)).run().succeeded()).isTrue();
    }
    try (Session session = open(copy().onlyFailed(true))) {
      assertThat(session.newPass(Scope.ALL).run().summary().copied()).isEqualTo(1);
    }
  }

  @Test
  void aPassThatWaitsForItsTurnCanBeCancelled() throws Exception {
    source.with("s/a", "s/b");
    Hold slow = new Hold(target, "t/a"::equals);
    try (Session session = open(copy())) {
      Future<Result> going = threads.submit(session.newPass(Scope.ALL)::run);
      slow.reached.await();
      Pass waiting = session.newPass(names("b"));
      Future<Result> refused = threads.submit(waiting::run);
      waiting.cancel();

      assertThatThrownBy(refused::get).hasMessageContaining("was stopped");
      assertThat(waiting.summary().sourceRequests()).isZero();
      slow.released.countDown();
      assertThat(going.get().summary().copied()).isEqualTo(2);
    }
  }

  @Test
  void aPassLeavesTheWorkFilesOfAnotherThatIsRunning() throws Exception {
    source.put("s/big", new byte[3000]);
    source.with("s/bad", "s/c");
    disk.withPartBytes(1000).with("t/");
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch released = new CountDownLatch(1);
    disk.on(Operation.PUBLISH)
        .times(1)
        .first(
            () -> {
              reached.countDown();
              await(released);
            });
    try (Session session = open(Job.copy(List.of(source.uri("s/")), disk.uri("t/")))) {
      // One that is cancelled leaves the target to be swept.
      Pass untidy = session.newPass(names("bad"));
      disk.on(Operation.WRITE).path("t/bad").times(1).first(untidy::cancel);
      assertThat(untidy.run().cancelled()).isTrue();
      Future<Result> going = threads.submit(session.newPass(names("big"))::run);
      reached.await();
      disk.clearRequests();

      assertThat(session.newPass(names("c")).run().succeeded()).isTrue();

      assertThat(disk.count(Operation.DELETE) + disk.count(Operation.ABORT_UPLOAD)).isZero();
      released.countDown();
      assertThat(going.get().succeeded()).isTrue();
      assertThat(disk.bytes("t/big")).hasSize(3000);
    }
  }

  @Test
  void closingCancelsWhatIsRunning() throws Exception {
    source.with("s/a");
    Hold slow = new Hold(target, "t/a"::equals);
    Future<Result> going;
    try (Session session = open(copy())) {
      going = threads.submit(session.newPass(Scope.ALL)::run);
      slow.reached.await();
    }
    assertThat(going.get().cancelled()).isTrue();
  }

  @Test
  void aListenerMayCloseItsOwnSession() throws Exception {
    source.with("s/a");
    AtomicReference<Session> session = new AtomicReference<>();
    Listener closing =
        new Listener() {
          @Override
          public void finished(Outcome outcome) {
            session.get().close();
          }
        };
    session.set(new Session(copy().stateDirectory(state).environment(Map.of()).build(), closing));

    assertThat(threads.submit(session.get().newPass(Scope.ALL)::run).get().cancelled()).isTrue();

    try (Session next = open(copy())) {
      assertThat(next.newPass(Scope.ALL).run().summary().skipped()).isEqualTo(1);
    }
  }

  @Test
  void aNamedMarkerWaitsForThePassesThatMayHoldItsData() throws Exception {
    source.with("s/d/_SUCCESS", "s/d/part-0");
    Hold slow = new Hold(target, "t/d/part-0"::equals);
    try (Session session = open(copy())) {
      Future<Result> data = threads.submit(session.newPass(names("d/part-0"))::run);
      slow.reached.await();
      Pass marker = session.newPass(names("d/_SUCCESS"));
      Future<Result> waiting = threads.submit(marker::run);

      assertThatThrownBy(() -> waiting.get(500, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);

      slow.released.countDown();
      assertThat(List.of(data.get(), waiting.get())).allMatch(Result::succeeded);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"d/_SUCCESS", "d/_delta_log", "d/_delta_log/0.json"})
  void aNamedMarkerNeverArrivesWithoutItsData(String marker) throws Exception {
    source.with("s/d/_SUCCESS", "s/d/_delta_log/0.json", "s/d/part-0", "s/other");
    target.on(Operation.WRITE).path("t/d/part-0").times(2).fail(StoreException.Kind.DENIED);
    try (Session session = open(copy())) {
      assertThat(session.newPass(names("d/part-0")).run().succeeded()).isFalse();
      assertThat(session.newPass(names(marker)).run().succeeded()).isFalse();
      assertThat(target.names()).isEmpty();

      assertThat(session.newPass(names(marker)).run().succeeded()).isTrue();
      assertThat(target.names())
          .containsExactly("t/d/_SUCCESS", "t/d/_delta_log/0.json", "t/d/part-0");
    }
  }

  @Test
  void passesOverSomeNamesAnswerTogetherForWhatTheyDelete() throws Exception {
    source.with("s/z");
    for (int i = 100; i < 300; i++) {
      target.with("t/" + i);
    }
    try (Session session = open(Job.mirror(source.uri("s/"), target.uri("t/")))) {
      assertThat(session.newPass(Scope.range("100", "180")).run().succeeded()).isTrue();
      assertThat(session.newPass(Scope.range("180", "235")).run().stoppedBy())
          .hasMessageContaining("would lose 135 of its 200 files");
      assertThat(session.newPass(names("z")).run().succeeded()).isTrue();
    }
    assertThat(target.names()).hasSize(121);
  }

  @Test
  void theLimitOnDeletesHoldsUntilAPassOverAllNames() throws Exception {
    source.with("s/z");
    target.with("t/a", "t/b", "t/c", "t/d");
    try (Session session = open(Job.mirror(source.uri("s/"), target.uri("t/")).maxDelete(2))) {
      assertThat(session.newPass(names("a", "b")).run().succeeded()).isTrue();
      assertThat(session.newPass(names("c")).run().succeeded()).isFalse();
      assertThat(session.newPass(Scope.ALL).run().succeeded()).isTrue();
      target.with("t/e");
      assertThat(session.newPass(names("e")).run().succeeded()).isTrue();
    }
    assertThat(target.names()).containsExactly("t/z");
  }

  @Test
  void aMoveGoesOnAfterAPassHasTakenOneOfItsSources() throws Exception {
    source.with("s/a", "s/b");
    try (Session session =
        open(Job.move(List.of(source.uri("s/a"), source.uri("s/b")), target.uri("t/")))) {
      assertThat(session.newPass(names("a")).run().succeeded()).isTrue();
      assertThat(session.newPass(names("b")).run().succeeded()).isTrue();
    }
    assertThat(target.names()).containsExactly("t/a", "t/b");
  }

  @Test
  void narrowPassesDoNotOvertakeAWideOneThatWaits() throws Exception {
    source.with("s/a", "s/b");
    Hold slow = new Hold(target, "t/a"::equals);
    try (Session session = open(copy())) {
      Future<Result> first = threads.submit(session.newPass(names("a"))::run);
      slow.reached.await();
      FutureTask<Result> wide = new FutureTask<>(session.newPass(Scope.ALL)::run);
      Thread waiting = new Thread(wide);
      waiting.start();
      while (waiting.getState() != Thread.State.TIMED_WAITING) {
        Thread.sleep(1);
      }
      Future<Result> late = threads.submit(session.newPass(names("b"))::run);

      assertThatThrownBy(() -> late.get(500, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      slow.released.countDown();
      assertThat(List.of(first.get(), wide.get(), late.get()))
          .extracting(result -> result.summary().copied())
          .containsExactly(1L, 1L, 0L);
    }
  }

  @Test
  void whatACancelledPassLeftIsNotTakenForDone() throws Exception {
    source.with("s/a", "s/b");
    try (Session session = open(copy())) {
      Pass cancelled = session.newPass(Scope.range("a", "b"));
      target.on(Operation.WRITE).times(1).first(cancelled::cancel);
      assertThat(cancelled.run().cancelled()).isTrue();
      assertThat(session.newPass(names("b")).run().succeeded()).isTrue();
    }
    try (Session session = open(copy().onlyFailed(true))) {
      assertThatThrownBy(session.newPass(Scope.ALL)::run)
          .hasMessageContaining("ended before it had tried every file");
    }
    for (JobBuilder job : List.of(copy(), copy().onlyFailed(true))) {
      try (Session session = open(job)) {
        assertThat(session.newPass(Scope.ALL).run().succeeded()).isTrue();
      }
    }
  }

  @Test
  void aVerificationKeepsToItsScope() throws Exception {
    source.with("s/a", "s/b");
    target.put("t/a", "s/a");
    target.with("t/z");
    try (Session session = open(Job.verify(List.of(source.uri("s/")), target.uri("t/")))) {
      assertThat(session.newPass(names("a")).run().summary().outcomes())
          .isEqualTo(Map.of(Action.MATCHED, 1L));
      assertThat(session.newPass(Scope.range("b", null)).run().summary().outcomes())
          .isEqualTo(Map.of(Action.MISSING, 1L, Action.EXTRA, 1L));
    }
  }

  @Test
  void aJobThatMustSeeEverythingRefusesAScope() throws Exception {
    source.with("s/a");
    try (Session session = open(copy().manifest(target.uri("manifest")))) {
      assertThatThrownBy(session.newPass(names("a"))::run)
          .hasMessageContaining("must be over all names");
    }
    assertThat(target.requests()).isEmpty();
  }
}
