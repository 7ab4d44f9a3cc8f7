package dev.barge.history.reports;

import dev.barge.history.records.JobRecord;
import dev.barge.history.records.Row;
import dev.barge.history.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The page's problems by cause: all are counted, and the first of each cause are listed. */
final class ProblemGroups {
  static final int LISTED = 100;

  private final Map<String, Group> groups = new TreeMap<>();
  private long total;

  private static final class Group {
    final String cause;
    final List<Row> rows = new ArrayList<>();
    long count;

    Group(String cause) {
      this.cause = cause;
    }
  }

  void add(Row row) {
    Group group =
        groups.computeIfAbsent(
            Objects.requireNonNullElse(row.cause(), row.action().label()), Group::new);
    total++;
    if (++group.count <= LISTED) {
      group.rows.add(row);
    }
  }

  void addTo(Html page, JobRecord job) {
    page.add("<h2>Problems by cause</h2>");
    long lost = job.problemsBeyond(total);
    if (lost > 0) {
      page.add("<p>The job's record lacks {} of its problems.</p>", Units.count(lost));
    } else if (total == 0) {
      page.add("<p class=\"note\">No file had a problem.</p>");
    }
    List<Group> largestFirst = new ArrayList<>(groups.values());
    largestFirst.sort(Comparator.comparingLong(group -> -group.count));
    if (largestFirst.size() > 1) {
      page.add("<ul>");
      for (Group group : largestFirst) {
        page.add(
            "<li><a href=\"#{}\">{}</a>: {}</li>",
            group.cause,
            group.cause,
            Units.count(group.count));
      }
      page.add("</ul>");
    }
    largestFirst.forEach(group -> addGroup(page, group));
  }

  private static void addGroup(Html page, Group group) {
    page.add("<h3 id=\"{}\">{}: {}</h3>", group.cause, group.cause, Units.count(group.count));
    page.add("<table class=\"problems\"><tr><th>File</th><th class=\"number\">Size</th></tr>");
    for (Row row : group.rows) {
      page.add("<tr><td><div class=\"name\">{}</div>", row.subject());
      if (row.error() != null) {
        page.add("<div class=\"note\">{}</div>", row.error());
      }
      page.add("</td><td class=\"number\">{}</td></tr>", Units.bytes(row.size()));
    }
    page.add("</table>");
    if (group.count > LISTED) {
      page.add(
          "<p class=\"note\">And {} more. A .csv or .jsonl report lists them all.</p>",
          Units.count(group.count - LISTED));
    }
  }
}
