package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import dev.barge.bench.tool.Tool;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One piece of work, the tools that do it, and what Barge must reach. */
record Row(
    String id,
    Dataset data,
    Side from,
    Side to,
    Link link,
    Kind kind,
    Set<String> tools,
    List<Goal> goals) {

  /** What a timed run finds in its target. */
  enum Kind {
    /** Nothing. */
    COPY(""),
    /** Everything, from the same tool. */
    RERUN(", unchanged rerun"),
    /** What a killed run left. */
    RESUME(", after a kill at " + Resumes.KILL_AT_PERCENT + "%"),
    /** Nothing, and the tools run on YARN. */
    COPY_ON_YARN(", on YARN"),
    /** Nothing, and Barge runs on standalone Spark. */
    COPY_ON_SPARK(", on Spark"),
    /** Nothing, and Barge runs on YARN with one worker and then with several. */
    SCALING(", by " + Framework.WORKERS + " workers of " + Scaling.RATE + " a second");

    private final String inTitle;

    Kind(String inTitle) {
      this.inTitle = inTitle;
    }
  }

  enum Side {
    HDFS("HDFS"),
    S3("S3"),
    DISK("disk");

    private final String inTitle;

    Side(String inTitle) {
      this.inTitle = inTitle;
    }
  }

  /** A first copy over the usual link, with no goal. */
  static Row of(String id, Dataset data, Side from, Side to, Set<String> tools) {
    return new Row(id, data, from, to, Link.NEAR, Kind.COPY, tools, List.of());
  }

  Row with(String tool) {
    Set<String> all = new HashSet<>(tools);
    all.add(tool);
    return new Row(id, data, from, to, link, kind, all, goals);
  }

  Row over(Link other) {
    return new Row(id, data, from, to, other, kind, tools, goals);
  }

  Row as(Kind other) {
    return new Row(id, data, from, to, link, other, tools, goals);
  }

  Row aimingAt(Goal... wanted) {
    return new Row(id, data, from, to, link, kind, tools, List.of(wanted));
  }

  boolean needsYarn() {
    return kind == Kind.COPY_ON_YARN || kind == Kind.SCALING;
  }

  boolean needsSpark() {
    return kind == Kind.COPY_ON_SPARK;
  }

  /** Those of the chosen tools that do this row. */
  List<Tool> among(List<Tool> chosen) {
    return chosen.stream().filter(tool -> tools.contains(tool.name())).toList();
  }

  String title() {
    return data.title() + ", " + from.inTitle + " to " + to.inTitle + link.inTitle() + kind.inTitle;
  }
}
