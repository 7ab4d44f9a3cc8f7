package dev.barge.acceptance.records;

import static dev.barge.testkit.objectstore.Operation.GET_OBJECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.barge.acceptance.support.Barge;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code barge jobs}, and the records behind it. */
class JobHistoryTest extends RecordsFixture {
  private String copyOneFile() throws IOException {
    return cp(write("f", "bytes"), "s3://data/f").exits(0).json().required("job").asText();
  }

  @Test
  void failuresAreSavedAndShown() throws IOException {
    for (int i = 0; i < 100; i++) {
      s3.put(BUCKET, "f" + i, "bytes");
    }
    s3.faults().on(GET_OBJECT).key("f3").inject(Fault.accessDenied());
    s3.faults().on(GET_OBJECT).key("f7").inject(Fault.internalError());

    String id =
        cp("-Dbarge.attempts=2", "s3://data/", local("out")).exits(1).json().get("job").asText();

    assertThat(barge.run("jobs").exits(0).out()).contains(id, "98 copied, 2 failed", "s3://data/");
    assertThat(barge.run("jobs", id.substring(0, 5)).exits(0).out())
        .contains("failed s3://data/f3: ", "failed s3://data/f7: ");
    List<JsonNode> lines = jsonLines(barge.run("jobs", id, "--json").exits(0).out());
    assertThat(lines.get(0).get("copied").asLong()).isEqualTo(98);
    assertThat(lines.stream().skip(1).map(row -> row.get("cause").asText()))
        .containsExactlyInAnyOrder("denied", "unavailable");
    barge.run("jobs", "last", "--report", local("r.html"), "--report", local("r.csv")).exits(0);
    assertThat(text("r.html")).contains(id, "denied: 1", "s3://data/f7");
    assertThat(text("r.csv").lines()).hasSize(3);
    for (Path path : history()) {
      assertPrivate(path);
    }

    Files.delete(scratch.resolve("state/jobs/" + id + "/problems.jsonl"));
    assertThat(barge.run("jobs", id).exits(1).err()).contains("lacks 2 of its problems");
  }

  @Test
  void dryRunsRefusedJobsAndLookingLeaveNoRecord() throws IOException {
    assertThat(barge.run("jobs").exits(0).err()).contains("No jobs");
    assertThat(scratch.resolve("state")).doesNotExist();

    cp("--dry-run", write("f", "bytes"), "s3://data/f").exits(0);
    cp(local("absent"), "s3://data/f").exits(2);

    assertThat(barge.run("jobs", "--json").exits(0).out()).isEmpty();
    barge.run("jobs", "last").exits(2);
    assertThat(barge.run("jobs", "--abandon").exits(2).err()).contains("needs a job's id");
  }

  @Test
  void lookingFromTheSameProcessDoesNotMakeAJobSeemKilled() throws Exception {
    duringCopy(
            () -> {
              assertThat(lastState()).isEqualTo("running");
              assertThat(barge.run("jobs", "last", "--abandon").exits(2).err())
                  .contains("still running");
              assertThat(barge.launch("jobs").exits(0).out()).contains("running");
            })
        .exits(0);

    assertThat(lastState()).isEqualTo("done");
    barge.run("jobs", "last", "--abandon").exits(2);
  }

  @Test
  void aKilledJobIsToldFromARunningOneAndCanBeAbandoned() throws Exception {
    Barge.Started copy = hungCopy();
    try {
      assertThat(lastState()).isEqualTo("running");
    } finally {
      copy.process().destroyForcibly().waitFor();
    }
    assertThat(lastState()).isEqualTo("killed");

    assertThat(barge.run("jobs", "last", "--abandon").exits(0).err()).contains("Abandoned");

    assertThat(lastState()).isEqualTo("abandoned");
  }

  @Test
  void newerAndDamagedRecordsAreNamedAndHideNoOther() throws IOException {
    String newer = copyOneFile();
    String damaged = copyOneFile();
    copyOneFile();
    write("state/jobs/" + newer + "/job.json", "{\"format\":7}");
    write("state/jobs/" + damaged + "/job.json", new byte[100]);

    assertThat(jsonLines(barge.run("jobs", "--json").exits(0).out()))
        .extracting(job -> job.get("state").asText())
        .containsExactly("newer", "damaged", "done");
    assertThat(barge.run("jobs").exits(0).out().lines()).hasSize(4);
    assertThat(barge.run("jobs", newer).exits(2).err()).contains(newer, "format 7");
  }

  @Test
  void aHistoryThatCannotBeWrittenDoesNotStopACopy() throws IOException {
    write("state/jobs", "in the way");

    Run run = cp(write("f", "bytes"), "s3://data/f").exits(0);

    assertThat(run.err()).containsOnlyOnce("record cannot be written");
    assertThat(run.json().get("job").isNull()).isTrue();
  }

  @Test
  void noSecretReachesARecordOrReport() throws IOException {
    String secret = FakeS3.KEY.secret();
    s3.put(BUCKET, secret + "/f", "bytes");
    s3.faults().on(GET_OBJECT).inject(Fault.error(403, "Denied-" + secret));

    cp(
            "-Dfs.s3a.access.key=" + FakeS3.KEY.id(),
            "-Dfs.s3a.secret.key=" + secret,
            "--report=" + local("r.jsonl"),
            "--report=" + local("r.csv"),
            "--report=" + local("r.html"),
            "s3://data/" + secret + "/",
            local("out"))
        .exits(1);

    List<Path> records = history().stream().filter(Files::isRegularFile).toList();
    assertThat(records).hasSize(2);
    assertThat(records).allSatisfy(JobHistoryTest::assertSecretIsHidden);
    for (String report : List.of("r.jsonl", "r.csv", "r.html")) {
      assertSecretIsHidden(scratch.resolve(report));
    }
  }

  private static void assertSecretIsHidden(Path file) {
    assertThat(file).content().contains("***").doesNotContain("secret+key", "secret%2Bkey");
  }

  @Test
  void aPlainCopyLoadsNoReportOrMetricsCode() throws IOException {
    barge.with("BARGE_OPTS", "-Xlog:class+load:file=classes.txt");

    barge.launch("cp", write("f", "bytes"), "g").exits(0);

    assertThat(text("classes.txt").lines())
        .anyMatch(line -> line.contains("records.Recording"))
        .noneMatch(line -> line.matches(".*(prometheus|fastcsv|Html|ReportFile|MetricsServer).*"));
  }
}
