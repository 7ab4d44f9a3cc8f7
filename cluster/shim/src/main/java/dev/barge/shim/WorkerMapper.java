package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;

/** The map task: it runs a worker. */
public final class WorkerMapper
    extends Mapper<NullWritable, NullWritable, NullWritable, NullWritable> {
  static final Text TICKET = new Text("barge.ticket");

  private static final String COMMAND = "barge.worker.command.";

  static void setCommand(Configuration conf, List<String> command) {
    for (int i = 0; i < command.size(); i++) {
      conf.set(COMMAND + i, command.get(i));
    }
  }

  private static List<String> command(Configuration conf) {
    List<String> command = new ArrayList<>();
    while (conf.getRaw(COMMAND + command.size()) != null) {
      command.add(conf.getRaw(COMMAND + command.size()));
    }
    return command;
  }

  /** A file that tells late tasks that the work is done, so the client need not wait for them. */
  static Path finishMarker(Configuration conf) {
    return new Path(conf.get("mapreduce.job.dir"), "barge.finished");
  }

  private static boolean isFinished(Configuration conf) {
    try {
      Path mark = finishMarker(conf);
      return mark.getFileSystem(conf).exists(mark);
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void run(Context context) throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    if (isFinished(conf)) {
      return;
    }
    String ticket =
        new String(context.getCredentials().getSecretKey(TICKET), StandardCharsets.US_ASCII);
    WorkerProcess worker =
        new WorkerProcess(
            command(conf),
            new File(StagedArchive.LINK),
            System.getenv().getOrDefault("NM_HOST", "localhost"));
    try {
      worker.run(
          ticket,
          new WorkerProcess.Task() {
            @Override
            public void count(String counter, long increase) {
              context.getCounter("Barge", counter).increment(increase);
            }

            @Override
            public boolean heartbeat() {
              context.progress();
              return true;
            }
          });
    } catch (IOException e) {
      if (!isFinished(conf)) {
        throw e;
      }
    }
  }
}
