package dev.barge.bench;

import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Copy;
import dev.barge.bench.tool.S3Access;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** A row's data on running servers. */
record Workload(Row row, Tree source, Site targetSite, S3Access s3) {
  /** The directory, on either site, that holds every target. */
  static final String TARGETS = "target";

  static Workload load(Row row, Servers servers, Conditions conditions)
      throws IOException, InterruptedException {
    Tree source =
        new Tree(
            servers.site(row.from(), row.link()),
            "source/" + row.id(),
            conditions.files(row.data()));
    source.load();
    // Reading it back also leaves the caches as they will be for every later run. Before a rerun,
    // the fill does that.
    if (row.kind() != Row.Kind.RERUN) {
      source.requireIntact();
    }
    return new Workload(
        row, source, servers.site(row.to(), row.link()), servers.s3Access(row.link()));
  }

  Tree target(String run) {
    return new Tree(targetSite, TARGETS + "/" + run, source.files());
  }

  Command command(Tool tool, String run, Path scratch) {
    return command(tool, new Copy(source, target(run), scratch, /* rerun= */ false));
  }

  Command rerunCommand(Tool tool, String run, Path scratch) {
    return command(tool, new Copy(source, target(run), scratch, /* rerun= */ true));
  }

  /** Names a target or a log. */
  String runName(Tool tool, Object suffix) {
    return row.id() + "-" + tool.name().toLowerCase(Locale.ROOT) + "-" + suffix;
  }

  /** This includes whatever a tool left beside its target. */
  void removeTargets() throws IOException, InterruptedException {
    targetSite.remove(TARGETS);
  }

  Workload through(S3Access other) {
    return new Workload(row, source, targetSite, other);
  }

  private Command command(Tool tool, Copy copy) {
    Command command = tool.command(copy, s3);
    return row.link() == Link.SINK ? Cores.onOne(command) : command;
  }
}
