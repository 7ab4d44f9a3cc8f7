package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/** Describes a job that has one map task for each worker, and nothing else. */
final class MapReduceJob {
  private static final String MASTER_OPTIONS = "yarn.app.mapreduce.am.command-opts";

  private MapReduceJob() {}

  /** The hosts are those to prefer, best first. */
  static Job of(ApplicationSpec spec, Configuration site, List<String> hosts) throws IOException {
    SecretKeys secrets = new SecretKeys(site, spec.settings);
    Job job = Job.getInstance(without(secrets, site));
    job.setJobName(spec.name);
    // Hadoop decodes no escapes here.
    job.setJar("file://" + new File(spec.jar).getAbsolutePath());
    job.setInputFormatClass(WorkerInputFormat.class);
    job.setMapperClass(WorkerMapper.class);
    job.setOutputFormatClass(NullOutputFormat.class);
    job.setNumReduceTasks(0);
    job.setJobSetupCleanupNeeded(false);
    job.setSpeculativeExecution(false);
    job.getCredentials()
        .addSecretKey(WorkerMapper.TICKET, spec.ticket.getBytes(StandardCharsets.US_ASCII));

    Configuration conf = job.getConfiguration();
    WorkerInputFormat.set(conf, spec.workers, hosts);
    WorkerMapper.setCommand(conf, spec.command);
    conf.setInt("mapreduce.map.memory.mb", spec.memoryMiB);
    conf.setInt("mapreduce.map.cpu.vcores", spec.cores);
    conf.set(
        "mapreduce.map.java.opts",
        "-Xmx96m " + JvmOptions.light(conf.get("mapreduce.admin.map.child.java.opts", "")));
    String sitesOptions = conf.get(MASTER_OPTIONS, "");
    conf.set(
        MASTER_OPTIONS,
        JvmOptions.light(sitesOptions + conf.get("yarn.app.mapreduce.am.admin-command-opts", ""))
            + " "
            + sitesOptions);
    conf.setBoolean("mapreduce.job.ubertask.enable", false);
    // The job goes on while it has any worker.
    conf.setInt("mapreduce.map.failures.maxpercent", 99);
    conf.setInt("yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 100);
    conf.setInt("yarn.client.application-client-protocol.poll-interval-ms", 20);
    conf.setBoolean("mapreduce.client.genericoptionsparser.used", true);
    if (System.getenv("HADOOP_TOKEN_FILE_LOCATION") != null) {
      // They are the caller's, who may still need them.
      conf.setBoolean("mapreduce.job.complete.cancel.delegation.tokens", false);
    }
    if (spec.queue != null) {
      conf.set("mapreduce.job.queuename", spec.queue);
    }
    spec.settings.forEach(
        (key, value) -> {
          if (!secrets.contains(key)) {
            conf.set(key, value);
          }
        });
    return job;
  }

  /** The job's XML is a copy of its configuration, and the cluster's pages show it. */
  private static Configuration without(SecretKeys secrets, Configuration site) {
    Configuration shown = new Configuration(false);
    for (Map.Entry<String, String> setting : site) {
      if (!secrets.contains(setting.getKey())) {
        shown.set(setting.getKey(), setting.getValue());
      }
    }
    return shown;
  }
}
