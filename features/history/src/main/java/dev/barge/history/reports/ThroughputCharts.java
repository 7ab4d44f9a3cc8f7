package dev.barge.history.reports;

import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Timeline;
import dev.barge.history.text.Units;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToLongFunction;

/** The page's rates over time, as steps: each is the mean between two samples. */
final class ThroughputCharts {
  private static final int WIDTH = 1000;
  private static final int HEIGHT = 100;

  private ThroughputCharts() {}

  static void addTo(Html page, JobRecord job) {
    page.add("<h2>Throughput</h2>");
    if (job.samples().size() < 2) {
      page.add("<p class=\"note\">The job was too short to chart.</p>");
      return;
    }
    DoubleFunction<String> bytes = rate -> Units.bytes((long) rate) + "/s";
    if (job.isVerification() || job.header().dryRun()) {
      addChart(page, job, "Bytes covered", Timeline.Sample::bytesDone, bytes);
    } else {
      addChart(page, job, "Bytes sent", Timeline.Sample::bytesSent, bytes);
    }
    addChart(page, job, "Files finished", Timeline.Sample::files, ThroughputCharts::fileRate);
  }

  private static String fileRate(double rate) {
    if (rate < 1) {
      return Units.count(Math.round(rate * 3600)) + "/h";
    }
    return (rate < 100 ? Units.tenths(rate) : Units.count(Math.round(rate))) + "/s";
  }

  private static void addChart(
      Html page,
      JobRecord job,
      String title,
      ToLongFunction<Timeline.Sample> total,
      DoubleFunction<String> unit) {
    List<Timeline.Sample> samples = job.samples();
    double[] rates = new double[samples.size()];
    double peak = 0;
    Timeline.Sample previous = new Timeline.Sample(0, 0, 0, 0);
    for (int i = 0; i < rates.length; i++) {
      Timeline.Sample sample = samples.get(i);
      // A total falls when a job has to go over its files a second time.
      long gain = Math.max(0, total.applyAsLong(sample) - total.applyAsLong(previous));
      rates[i] = gain * 1000.0 / Math.max(1, sample.millis() - previous.millis());
      peak = Math.max(peak, rates[i]);
      previous = sample;
    }
    if (peak == 0) {
      page.add("<p class=\"note\">{}: none.</p>", title);
      return;
    }
    page.add(
        "<figure><figcaption><b>{}</b> <span class=\"note\">mean {}, peak {}</span></figcaption>",
        title,
        unit.apply(total.applyAsLong(previous) / Math.max(0.001, job.seconds())),
        unit.apply(peak));
    page.add("<div class=\"y\"><span>{}</span><span>0</span></div>", unit.apply(peak));
    page.add(
        "<svg role=\"img\" aria-label=\"{} over time\" viewBox=\"0 0 {} {}\""
            + " preserveAspectRatio=\"none\"><path d=\"M0 {}",
        title,
        WIDTH,
        HEIGHT,
        HEIGHT);
    for (int i = 0; i < rates.length; i++) {
      page.add(
          "V{}H{}",
          HEIGHT * (1 - rates[i] / peak),
          (double) WIDTH * samples.get(i).millis() / Math.max(1, job.elapsedMillis()));
    }
    page.add("V{}Z\"/></svg>", HEIGHT);
    page.add(
        "<div class=\"x\"><span>start</span><span>{}</span><span>{}</span></div></figure>",
        Units.duration(job.seconds() / 2),
        Units.duration(job.seconds()));
  }
}
