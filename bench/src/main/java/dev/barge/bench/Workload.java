package dev.barge.bench;

import dev.barge.bench.data.Site;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Command;
import dev.barge.bench.tool.Copy;
import dev.barge.bench.tool.S3Access;
import dev.barge.bench.tool.Tool;
import java.io.IOException;
import java.nio.file.Path;

/** A row's data on running servers. */
record Workload(Row row, Tree source, Site targetSite, S3Access s3) {
  /** The directory, on either site, that holds every target. */
  static final String TARGETS = "target";

  static Workload load(Row row, Servers servers, long seed)
      throws IOException, InterruptedException {
    Tree source = new Tree(servers.site(row.from()), "source/" + row.id(), row.data().files(seed));
    source.load();
    // Reading it back also leaves the caches as they will be for every later run.
    source.requireIntact();
    return new Workload(row, source, servers.site(row.to()), servers.s3Access());
  }

  Tree target(String run) {
    return new Tree(targetSite, TARGETS + "/" + run, source.files());
  }

  Command command(Tool tool, String run, Path scratch) {
    return tool.command(new Copy(source.uri(), target(run).uri(), source.isOneFile(), scratch), s3);
  }
}
