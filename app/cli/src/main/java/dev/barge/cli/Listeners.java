package dev.barge.cli;

import dev.barge.core.Listener;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.PartTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells several listeners in turn. It uses loops, since lambdas slow the start. */
record Listeners(List<Listener> all) implements Listener {
  @Override
  public void started(Listener.Start start) {
    for (Listener listener : all) {
      listener.started(start);
    }
  }

  @Override
  public void finished(Outcome outcome) {
    for (Listener listener : all) {
      listener.finished(outcome);
    }
  }

  @Override
  public void timed(PartTimes part) {
    for (Listener listener : all) {
      listener.timed(part);
    }
  }

  @Override
  public void submitted(String application, @Nullable String trackingUrl) {
    for (Listener listener : all) {
      listener.submitted(application, trackingUrl);
    }
  }

  @Override
  public void notice(String sentence) {
    for (Listener listener : all) {
      listener.notice(sentence);
    }
  }
}
