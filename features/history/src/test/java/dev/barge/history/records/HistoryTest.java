package dev.barge.history.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.runtime.Progress;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
  @TempDir Path state;
  private final Progress progress = new Progress();
  private final List<String> notices = new ArrayList<>();
  private History history;
  private long clock = Samples.HEADER.startMillis();

  @BeforeEach
  void open() {
    history = new History(state);
  }

  private Recording start(String ledger) {
    clock += 1000;
    return new Recording(Samples.header(ledger, clock), state, progress::summary, notices::add);
  }

  private JobRecord end(Recording recording, JobState how) {
    JobRecord last = recording.conclude(how, null, progress.summary());
    recording.end(last);
    return last;
  }

  private String recorded(JobState how) {
    return end(start("pair"), how).id();
  }

  private Path file(String id, String name) {
    return state.resolve("jobs").resolve(id).resolve(name);
  }

  @Test
  void aRecordComesBackAsItWasWritten() throws IOException {
    Recording recording = start("pair");
    for (Action action : Action.values()) {
      Outcome outcome = Samples.outcome(action, "f");
      progress.record(outcome);
      recording.measure(outcome);
    }

    JobRecord written = end(recording, JobState.FAILED);

    assertThat(history.read(written.id())).isEqualTo(written);
  }

  @Test
  void countsAndProblemsAreRefreshedWhileTheJobRuns() throws IOException {
    try (Recording recording = start("pair")) {
      Outcome failure = Samples.failure(StoreException.Kind.DENIED, "a\nb");
      progress.record(failure);
      recording.addProblem(Samples.row(failure));
      IntStream.range(0, 3).forEach(unused -> recording.tick());

      JobRecord job = history.read(recording.id());
      List<Row> rows = new ArrayList<>();
      history.readProblems(recording.id(), rows::add);

      assertThat(job.state()).isEqualTo(JobState.RUNNING);
      assertThat(job.summary().failed()).isOne();
      assertThat(rows).containsExactly(Samples.row(failure));
    }
  }

  @Test
  void problemsFromManyThreadsAreAllKeptAndATornRowHidesNone() throws IOException {
    Recording recording = start("pair");
    IntStream.range(0, 20_000)
        .parallel()
        .forEach(i -> recording.addProblem(Samples.row(Samples.outcome(Action.MISSING, "f" + i))));
    String id = end(recording, JobState.FAILED).id();
    Files.writeString(file(id, "problems.jsonl"), "{\"action\":\"mis", StandardOpenOption.APPEND);

    assertThat(history.readProblems(id, row -> {})).isEqualTo(20_000);
  }

  @Test
  void jobsThatStartTogetherGetIdsInOrder() throws IOException {
    String first = recorded(JobState.DONE);
    clock -= 1000;
    String second = recorded(JobState.DONE);

    assertThat(second).isGreaterThan(first);
    assertThat(history.find("last")).isEqualTo(second);
  }

  @Test
  void aPrefixMustBeUnique() throws IOException {
    String first = recorded(JobState.DONE);
    recorded(JobState.DONE);

    assertThat(history.find(first.substring(0, 7))).isEqualTo(first);
    assertThatThrownBy(() -> history.find(first.substring(0, 2))).hasMessageContaining("2 jobs");
    assertThatThrownBy(() -> history.find("../x")).hasMessageContaining("is not recorded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"format\":1,\"comm", "[]", "{\"format\":1}", "{\"format\":[1"})
  void aDamagedRecordHidesNoOther(String content) throws IOException {
    String damaged = recorded(JobState.DONE);
    String sound = recorded(JobState.DONE);
    Files.writeString(file(damaged, "job.json"), content);

    assertThat(history.entries()).extracting(History.Entry::id).containsExactly(damaged, sound);
    assertThatThrownBy(() -> history.read(damaged)).hasMessageContaining("damaged");
  }

  @Test
  void pruningKeepsTheNewestTheUnfinishedAndNewerFormats() throws IOException {
    try (Recording running = start("pair")) {
      String interrupted = end(start("other"), JobState.INTERRUPTED).id();
      String killed = end(start("other"), JobState.RUNNING).id();
      String rerunSince = recorded(JobState.INTERRUPTED);
      String newer = recorded(JobState.DONE);
      Files.writeString(file(newer, "job.json"), "{\"format\":2}");
      List<String> done = new ArrayList<>();
      for (int i = 0; i < History.KEPT + History.PRUNED_AT_ONCE; i++) {
        done.add(recorded(JobState.DONE));
      }

      assertThat(history.entries().stream().map(History.Entry::id))
          .startsWith(running.id(), interrupted, killed, newer)
          .doesNotContain(rerunSince, done.get(0))
          .containsAll(done.subList(History.PRUNED_AT_ONCE, done.size()));
    }
  }

  @Test
  void abandoningMarksTheStoppedJobsOfTheSameLedgerOnly() throws IOException {
    recorded(JobState.DONE);
    recorded(JobState.RUNNING);
    end(start("other"), JobState.INTERRUPTED);

    history.markAbandoned(history.read(recorded(JobState.INTERRUPTED)));

    assertThat(history.entries())
        .extracting(entry -> ((JobRecord) entry).state().label())
        .containsExactly("done", "abandoned", "interrupted", "abandoned");
  }

  @Test
  void aRefusedJobLeavesNoRecordAndACrashedOneFails() throws IOException {
    start("pair").close();
    assertThat(state.resolve("jobs")).isEmptyDirectory();

    progress.sent(1);
    start("pair").close();
    assertThat(history.read(history.find("last")).state()).isEqualTo(JobState.FAILED);
  }

  @Test
  void aRecordThatVanishesCostsOneNotice() throws IOException {
    Recording recording = start("pair");
    history.directory(recording.id()).delete();

    recording.addProblem(Samples.row(Samples.outcome(Action.MISSING, "f")));
    end(recording, JobState.FAILED);

    assertThat(notices).singleElement().asString().contains("cannot be written");
  }
}
