package dev.barge.bench;

import dev.barge.bench.data.Dataset;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Barge;
import dev.barge.bench.tool.Command;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.server.namenode.NameNodeRpcServer;

/** Counts the calls that the NameNode answers for each small file. */
record NameNodeLoad(
    Barge barge, Servers servers, Meter meter, Conditions conditions, Report report) {
  static final String ID = "namenode";

  void run() throws IOException, InterruptedException {
    Tree source =
        new Tree(
            servers.site(Row.Side.HDFS, Link.DIRECT),
            "source/" + ID,
            conditions.files(Dataset.SMALL));
    Tree bucket = new Tree(servers.site(Row.Side.S3, Link.DIRECT), "target/" + ID, source.files());
    Tree back = new Tree(source.site(), "target/" + ID, source.files());
    source.load();
    count("copied out", "cp", source, bucket, 0.15);
    count("verified", "verify", source, bucket, 0.15);
    count("written", "cp", bucket, back, 5);
    for (Tree tree : List.of(source, bucket, back)) {
      tree.remove();
    }
  }

  private long calls() {
    NameNodeRpcServer server = (NameNodeRpcServer) servers.hdfs().cluster().getNameNodeRpc();
    return server.getClientRpcServer().getRpcMetrics().getTotalRequests();
  }

  private void count(String how, String verb, Tree from, Tree to, double most)
      throws IOException, InterruptedException {
    String run = ID + "-" + how.replace(' ', '-');
    Command command =
        barge
            .any(List.of(verb, from.uri().toString(), to.uri().toString()), meter.scratch(run))
            .with(servers.s3Access(Link.DIRECT).awsVariables());
    Outcome outcome = meter.run(run, command, this::calls, to::differences);
    report.add(
        "NameNode calls for " + Dataset.SMALL.title() + ", " + how,
        List.of(new Goal.RequestsAFile(most)),
        Size.of(from.files()),
        Map.of(Barge.NAME, List.of(outcome)));
  }
}
