package dev.barge.testkit.distcp;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.tools.DistCp;
import org.apache.hadoop.util.ToolRunner;

/**
 * Runs DistCp in the local job runner for each line of input, which holds its arguments between
 * tabs, and answers with the exit code as a shell would see it. It ends with its input.
 */
public final class DistCpLoop {
  private DistCpLoop() {}

  /** The arguments are a directory for the job runner's files, and the cluster's block size. */
  public static void main(String[] arguments) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    Configuration site = new Configuration();
    site.set("hadoop.tmp.dir", arguments[0]);
    site.set("mapreduce.jobtracker.staging.root.dir", arguments[0] + "/staging");
    site.set("dfs.blocksize", arguments[1]);
    // The cluster has one DataNode.
    site.setInt("dfs.replication", 1);
    site.set("dfs.client.block.write.replace-datanode-on-failure.policy", "NEVER");
    site.setInt("mapreduce.client.progressmonitor.pollinterval", 10);
    site.setInt("mapreduce.client.completion.pollinterval", 10);
    site.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 10);
    site.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      DistCp tool = new DistCp(site, null);
      answers.println(ToolRunner.run(tool.getConf(), tool, line.split("\t", -1)) & 0xff);
      answers.flush();
    }
    System.exit(0);
  }
}
