package dev.barge.history.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.JobState;
import dev.barge.history.records.Samples;
import dev.barge.history.records.Timeline;
import dev.barge.store.StoreException.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HtmlReportTest {
  private static String page(JobRecord job, List<Outcome> outcomes) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    HtmlReport report = new HtmlReport(out);
    outcomes.forEach(outcome -> report.write(Samples.row(outcome)));
    report.finish(job);
    return out.toString(UTF_8);
  }

  private static String page(List<Outcome> outcomes) throws IOException {
    return page(Samples.job(JobState.FAILED, outcomes), outcomes);
  }

  @ParameterizedTest
  @EnumSource
  void anEmptyJobMakesASelfContainedPage(JobState state) throws IOException {
    assertThat(page(Samples.job(state, List.of()), List.of()))
        .contains("default-src 'none'", "No files.", state.label())
        .doesNotContain("<script", "src=", "url(", "http:", "https:", "NaN", "null");
  }

  @Test
  void namesStayText() throws IOException {
    String name = "<script>\"{}&\n" + (char) 0x202e;

    assertThat(page(List.of(Samples.failure(Kind.DENIED, name))))
        .contains("&lt;script&gt;&quot;{}&amp;\\n\\u202e")
        .doesNotContain("<script");
  }

  @Test
  void everyFailureIsCountedAndOnlyTheFirstOfACauseAreListed() throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      outcomes.add(Samples.failure(Kind.DENIED, "f" + i));
    }
    outcomes.add(Samples.failure(Kind.NO_SPACE, "big"));

    assertThat(page(outcomes))
        .contains("denied: 1,500", "/a/f99<", "And 1,400 more", "no-space: 1", "/a/big")
        .doesNotContain("/a/f100<");
  }

  @Test
  void everyActionIsShown() throws IOException {
    String page =
        page(Arrays.stream(Action.values()).map(action -> Samples.outcome(action, "f")).toList());

    assertThat(page)
        .contains("2</b> copied", "2</b> skipped", "1</b> deleted", "1</b> matched")
        .contains("1</b> updated")
        .contains("1</b> unchecked", "1 created, 1 updated, 1 removed", "1 B to 1 KiB")
        .contains("failed: 1", "vanished: 1", "changed: 1")
        .contains("missing: 1", "extra: 1", "different: 1");
  }

  @Test
  void ratesComeFromTheSamples() throws IOException {
    JobRecord job = Samples.job(JobState.DONE, List.of());
    List<Timeline.Sample> samples =
        List.of(new Timeline.Sample(1000, 1024, 0, 0), new Timeline.Sample(2000, 4096, 0, 0));

    String page =
        page(
            new JobRecord(
                null, job.header(), job.state(), null, job.summary(), samples, job.sizes()),
            List.of());

    assertThat(page).contains("mean 2.0 KiB/s, peak 3.0 KiB/s", "Files finished: none");
  }
}
