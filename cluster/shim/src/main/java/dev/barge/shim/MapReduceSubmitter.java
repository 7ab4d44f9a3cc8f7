package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/** Submits the MapReduce job, and follows it. */
final class MapReduceSubmitter extends Submitter {
  private static final long POLL_MILLIS = 1000;
  private static final int EVENTS_A_CALL = 100;
  private static final EnumSet<YarnApplicationState> OVER =
      EnumSet.of(
          YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);

  /** Held while submitting, so that a stop never misses the application. */
  private final Object submission = new Object();

  private @Nullable Running running;

  @Override
  String run(ApplicationSpec spec) throws Exception {
    Configuration site = site(spec);
    if (!site.get("mapreduce.framework.name", "").equals("yarn")) {
      return "Hadoop's settings name no cluster: mapreduce.framework.name is not yarn."
          + " Set HADOOP_CONF_DIR to the directory of the cluster's mapred-site.xml.";
    }
    UserGroupInformation.setConfiguration(site);
    if (UserGroupInformation.isSecurityEnabled() && spec.keytab != null) {
      UserGroupInformation.loginUserFromKeytab(spec.principal, spec.keytab);
    }
    YarnClient yarn = Yarn.connect(site);
    Job job = MapReduceJob.of(spec, site, emptiestHosts(yarn));
    // This also opens the file system while its secrets, if it has any, are at hand.
    Path staging = JobSubmissionFiles.getStagingDir(new Cluster(site), site);
    job.addCacheArchive(
        StagedArchive.in(staging.getFileSystem(site), staging, new File(spec.archive)));
    Running started;
    synchronized (submission) {
      if (isStopping()) {
        return "";
      }
      job.submit();
      started = new Running(job, yarn, site);
      running = started;
    }
    submitted(started.id.toString(), job.getTrackingURL());
    return started.await();
  }

  private static Configuration site(ApplicationSpec spec) {
    for (String file : new String[] {"hdfs-site.xml", "yarn-site.xml"}) {
      Configuration.addDefaultResource(file.replace("site", "default"));
      Configuration.addDefaultResource(file);
    }
    Configuration site = new JobConf();
    // Closing each staged file would sleep for 400 ms.
    site.setInt("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 10);
    site.setInt("dfs.client.block.write.locateFollowingBlock.retries", 12);
    spec.defaults.forEach(site::set);
    spec.settings.forEach(site::set);
    return site;
  }

  private static List<String> emptiestHosts(YarnClient yarn) throws IOException, YarnException {
    return Yarn.nodes(yarn).stream()
        .sorted(Comparator.comparingInt(MapReduceSubmitter::freeMemory).reversed())
        .map(node -> node.getNodeId().getHost())
        .collect(Collectors.toList());
  }

  private static int freeMemory(NodeReport node) {
    return node.getCapability().getMemory()
        - (node.getUsed() == null ? 0 : node.getUsed().getMemory());
  }

  @Override
  void finish() throws IOException, YarnException {
    synchronized (submission) {
      if (running != null) {
        running.finish();
      }
    }
  }

  @Override
  void kill() throws IOException, YarnException {
    synchronized (submission) {
      if (running != null) {
        running.kill();
      }
    }
  }

  private static final class Running {
    private final Job job;
    private final YarnClient yarn;
    private final ApplicationId id;
    private final Path finishMarker;
    private final FileSystem files;

    private volatile String lastFailure = "";
    private volatile boolean over;

    Running(Job job, YarnClient yarn, Configuration site) throws IOException {
      this.job = job;
      this.yarn = yarn;
      this.id =
          ApplicationId.newInstance(
              Long.parseLong(job.getJobID().getJtIdentifier()), job.getJobID().getId());
      this.finishMarker = WorkerMapper.finishMarker(job.getConfiguration());
      // After a signal, Hadoop closes the shared one while the staged files are being removed.
      site.setBoolean("fs.automatic.close", false);
      this.files = FileSystem.newInstance(finishMarker.toUri(), site);
    }

    String await() throws InterruptedException {
      // Apart, since these calls hang once the master has gone, if no history server answers.
      Thread failures = inBackground("failures", this::followFailures);
      while (true) {
        try {
          Yarn.keepLoggedIn();
          ApplicationReport report = yarn.getApplicationReport(id);
          if (OVER.contains(report.getYarnApplicationState())) {
            over = true;
            failures.join(3 * POLL_MILLIS);
            return Diagnostics.withoutTrace(lastFailure + "\n" + report.getDiagnostics());
          }
        } catch (ApplicationNotFoundException e) {
          return "The ResourceManager no longer knows the application.";
        } catch (IOException | YarnException e) {
          // Workers go on while the ResourceManager restarts.
        }
        Thread.sleep(POLL_MILLIS);
      }
    }

    private void followFailures() {
      Set<TaskAttemptID> reported = new HashSet<>();
      int seen = 0;
      for (boolean last = false; !last; ) {
        pause(POLL_MILLIS);
        last = over;
        try {
          for (TaskCompletionEvent event : job.getTaskCompletionEvents(seen, EVENTS_A_CALL)) {
            TaskAttemptID attempt = event.getTaskAttemptId();
            if ((event.getStatus() == TaskCompletionEvent.Status.FAILED
                    || event.getStatus() == TaskCompletionEvent.Status.TIPFAILED)
                && !reported.contains(attempt)) {
              lastFailure = String.join("\n", job.getTaskDiagnostics(attempt));
              reported.add(attempt);
              taskFailed(lastFailure);
            }
            seen++;
          }
        } catch (IOException | InterruptedException | RuntimeException e) {
          // The master is starting or restarting, and then numbers its events anew.
          seen = 0;
        }
      }
    }

    void finish() throws IOException, YarnException {
      YarnApplicationState state = yarn.getApplicationReport(id).getYarnApplicationState();
      if (state != YarnApplicationState.RUNNING) {
        kill();
        return;
      }
      // Not with its parents, which the master removes at its end.
      files
          .createNonRecursive(
              finishMarker, true, 4096, (short) 1, files.getDefaultBlockSize(finishMarker), null)
          .close();
    }

    void kill() throws IOException, YarnException {
      if (!over) {
        yarn.killApplication(id);
      }
      files.delete(finishMarker.getParent(), true);
    }
  }
}
