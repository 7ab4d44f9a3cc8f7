package dev.barge.history;

import dev.barge.core.report.Action;
import dev.barge.core.report.Summary;
import dev.barge.store.Verification;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;

/** A job's counts as Prometheus metrics. Every series is there from the start, as rates need. */
final class Metrics {
  private Metrics() {}

  static MetricSnapshots of(Summary now) {
    CounterSnapshot.Builder outcomes = counter("outcomes", "Files and directories, by action.");
    for (Action action : Action.values()) {
      outcomes.dataPoint(point(Labels.of("action", action.label()), now.count(action)));
    }
    CounterSnapshot.Builder verified = counter("verified_files", "Verified files, by method.");
    for (Verification way : Verification.values()) {
      if (way != Verification.NONE && way != Verification.METADATA) {
        verified.dataPoint(
            point(Labels.of("method", way.label()), now.verifiedBy().getOrDefault(way, 0L)));
      }
    }
    return MetricSnapshots.of(
        outcomes.build(),
        verified.build(),
        counter("requests", "HTTP requests and NameNode calls.")
            .dataPoint(point(Labels.of("side", "source"), now.sourceRequests()))
            .dataPoint(point(Labels.of("side", "target"), now.targetRequests()))
            .build(),
        total("sent_bytes", "Written to the target, repeats included.", now.bytesSent()),
        total("copied_bytes", "The size of the copied files.", now.bytesCopied()),
        total("resumed_bytes", "Sent by earlier runs, and not sent again.", now.bytesResumed()),
        gauge("found_files", "Files met in the source so far.", now.found()),
        gauge("found_bytes", "The size of the files found.", now.bytesFound()),
        gauge("done_files", "Of the files found, those dealt with.", now.finished()),
        gauge("done_bytes", "Of the bytes found, those dealt with.", now.bytesDone()),
        gauge("only_in_target_files", "Files that no source has.", now.onlyInTarget()),
        gauge("source_listed", "1 once all of the source is found.", now.sourceListed() ? 1 : 0));
  }

  private static CounterSnapshot.Builder counter(String name, String help) {
    return CounterSnapshot.builder().name("barge_" + name).help(help);
  }

  private static CounterDataPointSnapshot point(Labels labels, long value) {
    return CounterDataPointSnapshot.builder().labels(labels).value((double) value).build();
  }

  private static CounterSnapshot total(String name, String help, long value) {
    return counter(name, help).dataPoint(point(Labels.EMPTY, value)).build();
  }

  private static GaugeSnapshot gauge(String name, String help, long value) {
    return GaugeSnapshot.builder()
        .name("barge_" + name)
        .help(help)
        .dataPoint(GaugeDataPointSnapshot.builder().value((double) value).build())
        .build();
  }
}
