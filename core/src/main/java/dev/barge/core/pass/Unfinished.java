package dev.barge.core.pass;

import dev.barge.core.select.Filter;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Journal;
import java.util.Objects;

/** Whether jobs with a filter have left files untried, which no failure on record tells. */
record Unfinished(Journal journal, Filter filter) {
  private static final Fact<Boolean> JOB = Fact.flag("UNFINISHED");
  private static final Fact<Long> SCOPED_PASSES = Fact.number("UNFINISHED_PASSES");

  void beginJob() {
    journal.put(JOB, Journal.subjectOf(filter.rules()), true);
  }

  void countScopedPass(int change) {
    synchronized (journal) {
      journal.put(SCOPED_PASSES, Journal.subjectOf(filter.rules()), scopedPasses() + change);
    }
  }

  private long scopedPasses() {
    Long count = journal.get(SCOPED_PASSES, Journal.subjectOf(filter.rules()));
    return Objects.requireNonNullElse(count, 0L);
  }

  boolean exists() {
    return journal.has(JOB, Journal.subjectOf(filter.rules())) || scopedPasses() > 0;
  }

  void forget() {
    journal.forgetWithin(JOB, filter.rules());
    journal.forgetWithin(SCOPED_PASSES, filter.rules());
  }
}
