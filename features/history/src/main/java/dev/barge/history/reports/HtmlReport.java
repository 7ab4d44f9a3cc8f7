package dev.barge.history.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.history.records.JobDetails;
import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import dev.barge.history.text.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Objects;

/** A job on one page, which needs no other file and runs no script. */
final class HtmlReport implements ReportWriter {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <head>
      <meta charset="utf-8">
      <meta name="generator" content="Barge">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>{}: {}</title>""";

  private final OutputStream stream;
  private final ProblemGroups problems = new ProblemGroups();

  HtmlReport(OutputStream stream) {
    this.stream = stream;
  }

  @Override
  public void write(Row row) {
    if (row.action().isProblem()) {
      problems.add(row);
    }
  }

  @Override
  public void finish(JobRecord job) throws IOException {
    String title = "barge " + job.header().command() + (job.header().dryRun() ? " --dry-run" : "");
    String state = job.state().label();
    Html page = new Html().add(HEAD, title, state);
    page.add("<style>").add(styleSheet()).add("</style></head><body>");
    page.add("<h1>{} <span class=\"state {}\">{}</span></h1>", title, state, state);
    page.add("<p class=\"name\">{}</p>", job.header().description());
    page.add("<p class=\"note\">{}</p>", verdict(job));
    addTotals(page, job);
    ThroughputCharts.addTo(page, job);
    SizeChart.addTo(page, job.sizes());
    problems.addTo(page, job);
    stream.write(page.add("</body></html>").toString().getBytes(UTF_8));
  }

  private static String verdict(JobRecord job) {
    String dryRun =
        job.header().dryRun() ? "Nothing was changed: this is what the job would do. " : "";
    return dryRun
        + switch (job.state()) {
          case RUNNING -> "The job was still running when this page was made.";
          case DONE -> "The job ran to its end with no problems.";
          case FAILED ->
              job.stoppedBy() == null
                  ? "The job ran to its end, with the problems listed below."
                  : "The job was stopped by an error.";
          case INTERRUPTED -> "The job was interrupted. Run the same command again to go on.";
          case KILLED -> "The job's process was killed. Its last few seconds are not counted.";
          case ABANDONED -> "The job was given up unfinished.";
        };
  }

  private static void addTotals(Html page, JobRecord job) {
    page.add("<h2>Totals</h2><ul class=\"totals\">");
    JobDetails.notableTotals(job)
        .forEach(
            (action, count) ->
                page.add(
                    "<li class=\"{}\"><b>{}</b> {}</li>",
                    action.isProblem() ? "problem" : "fine",
                    Units.count(count),
                    action.label()));
    page.add("</ul><dl>");
    JobDetails.of(job).forEach((name, value) -> page.add("<dt>{}</dt><dd>{}</dd>", name, value));
    page.add("</dl>");
  }

  private static String styleSheet() throws IOException {
    try (InputStream css = HtmlReport.class.getResourceAsStream("report.css")) {
      return new String(Objects.requireNonNull(css).readAllBytes(), UTF_8);
    }
  }
}
