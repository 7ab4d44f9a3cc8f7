package dev.barge.bench.distcp;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.tools.mapred.UniformSizeInputFormat;

/** Gives DistCp back its maps: the local job runner resets their number to one. */
public final class ParallelInputFormat extends UniformSizeInputFormat {
  @Override
  public List<InputSplit> getSplits(JobContext context) throws IOException, InterruptedException {
    Configuration conf = context.getConfiguration();
    conf.setInt(JobContext.NUM_MAPS, conf.getInt("bench.maps", 1));
    List<InputSplit> splits = super.getSplits(context);
    System.err.println("maps: " + splits.size());
    return splits;
  }
}
