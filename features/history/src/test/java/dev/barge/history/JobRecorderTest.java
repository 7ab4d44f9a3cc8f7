package dev.barge.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.history.records.History;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.JobState;
import dev.barge.history.reports.Reports;
import dev.barge.store.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobRecorderTest {
  @Test
  void aProgramRecordsAndReportsAJobWithNoCommandLine(@TempDir Path directory) throws IOException {
    Path source = Files.writeString(directory.resolve("a"), "bytes");
    Path state = directory.resolve("state");
    Path report = directory.resolve("all.csv");
    List<Object> troubles = new ArrayList<>();
    Secrets secrets = new Secrets();
    Job job =
        Job.copy(List.of(source.toString()), directory + "/b")
            .stateDirectory(state)
            .secrets(secrets)
            .build();

    try (Reports reports = new Reports(List.of(report), troubles::add);
        JobRecorder recorder = new JobRecorder(job, reports, secrets, troubles::add);
        Execution execution = new Execution(job, recorder)) {
      recorder.follow(execution::summary, /* recordParts= */ false);
      assertThat(recorder.ended(execution.run())).isTrue();
    }

    History history = new History(state);
    JobRecord record = history.read(history.find("last"));
    assertThat(record.state()).isEqualTo(JobState.DONE);
    assertThat(record.summary().bytesCopied()).isEqualTo(5);
    assertThat(report).content().contains("copied,", directory + "/b,5,");
    assertThat(troubles).isEmpty();
  }
}
