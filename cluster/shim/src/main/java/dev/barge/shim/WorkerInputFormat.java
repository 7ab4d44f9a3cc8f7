package dev.barge.shim;

import java.io.DataInput;
import java.io.DataOutput;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/**
 * One empty split for each worker. Each prefers another node, since YARN would fill one node after
 * the other, and workers on one node share its network card.
 */
public final class WorkerInputFormat extends InputFormat<NullWritable, NullWritable> {
  private static final String COUNT = "mapreduce.job.maps";
  private static final String HOSTS = "barge.worker.hosts";

  static void set(Configuration conf, int workers, List<String> hosts) {
    conf.setInt(COUNT, workers);
    conf.set(HOSTS, String.join(",", hosts.subList(0, Math.min(workers, hosts.size()))));
  }

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    String[] hosts = job.getConfiguration().getTrimmedStrings(HOSTS);
    List<InputSplit> splits = new ArrayList<>();
    for (int i = 0; i < job.getConfiguration().getInt(COUNT, 1); i++) {
      WorkerSplit split = new WorkerSplit();
      split.hosts = hosts.length == 0 ? hosts : new String[] {hosts[i % hosts.length]};
      splits.add(split);
    }
    return splits;
  }

  @Override
  public RecordReader<NullWritable, NullWritable> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new NoRecords();
  }

  /** Its hosts are for the scheduler, and need not reach the task. */
  public static final class WorkerSplit extends InputSplit implements Writable {
    private String[] hosts = {};

    @Override
    public long getLength() {
      return 0;
    }

    @Override
    public String[] getLocations() {
      return hosts;
    }

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  private static final class NoRecords extends RecordReader<NullWritable, NullWritable> {
    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {}

    @Override
    public boolean nextKeyValue() {
      return false;
    }

    @Override
    public NullWritable getCurrentKey() {
      return NullWritable.get();
    }

    @Override
    public NullWritable getCurrentValue() {
      return NullWritable.get();
    }

    @Override
    public float getProgress() {
      return 0;
    }

    @Override
    public void close() {}
  }
}
