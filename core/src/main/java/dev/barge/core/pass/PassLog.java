package dev.barge.core.pass;

import dev.barge.core.job.JobSpec;
import dev.barge.core.report.Outcome;
import dev.barge.core.report.Summary;
import dev.barge.store.StoreException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What passes write to the log, with the job's secrets hidden. */
final class PassLog {
  private static final Logger LOG = LoggerFactory.getLogger("dev.barge.core.Pass");

  private PassLog() {}

  static void started(JobSpec job, String description) {
    if (LOG.isInfoEnabled()) {
      LOG.info(
          "Started to {} {}", job.kind().name().toLowerCase(Locale.ROOT), hide(job, description));
    }
  }

  static void notice(JobSpec job, String sentence) {
    if (LOG.isInfoEnabled()) {
      LOG.info("{}", hide(job, sentence));
    }
  }

  static void finished(JobSpec job, Outcome outcome) {
    StoreException error = outcome.error();
    if (outcome.action().isProblem() && LOG.isWarnEnabled()) {
      LOG.warn(
          "{} {}",
          outcome.action().label(),
          hide(job, error == null ? outcome.target() : error.getMessage()));
    } else if (LOG.isDebugEnabled()) {
      LOG.debug("{} {}", outcome.action().label(), hide(job, outcome.subject()));
    }
  }

  static void ended(JobSpec job, Summary summary, @Nullable StoreException stoppedBy) {
    if (LOG.isInfoEnabled()) {
      LOG.info(
          "Ended with {} found, {} copied, {} skipped, {} deleted and {} problems{}",
          summary.found(),
          summary.copied(),
          summary.skipped(),
          summary.deleted(),
          summary.problems(),
          stoppedBy == null ? "" : "; " + hide(job, stoppedBy.getMessage()));
    }
  }

  private static String hide(JobSpec job, String text) {
    return job.sourceSettings().secrets().hideIn(text);
  }
}
