package dev.barge.core.delete;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.core.select.Filter;
import dev.barge.core.state.Fact;
import dev.barge.core.state.Journal;
import dev.barge.core.state.Ledger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What mirrors have added to the target since one was last allowed to delete. It is no part of the
 * target's size, or a wrong source could make the target's own files look few.
 */
final class AddedFiles {
  /** For a filter: the files and the bytes. */
  private static final Fact<String> ADDED = Fact.text("ADDED");

  /** Users' journals hold this form. */
  private static final Pattern STORED = Pattern.compile("(\\d{1,18}) (\\d{1,18})");

  private final Ledger ledger;
  private final Filter filter;
  private final String subject;

  private long files;
  private long bytes;

  AddedFiles(Ledger ledger, Filter filter) {
    this.ledger = ledger;
    this.filter = filter;
    this.subject = Journal.subjectOf(filter.rules());
    Matcher stored = STORED.matcher(String.valueOf(ledger.journal().get(ADDED, subject)));
    if (stored.matches()) {
      files = Long.parseLong(stored.group(1));
      bytes = Long.parseLong(stored.group(2));
    }
  }

  /** Counts a file that is written. A merged file counts as its inputs. */
  synchronized void add(Outcome written) {
    files += written.action() == Action.COPIED ? 1 : 0;
    bytes += written.size();
    ledger.journal().putSoon(ADDED, subject, files + " " + bytes);
  }

  synchronized long files() {
    return files;
  }

  synchronized long bytes() {
    return bytes;
  }

  void forget() {
    ledger.journal().forgetWithin(ADDED, filter.rules());
  }
}
