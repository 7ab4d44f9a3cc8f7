package dev.barge.core.execute;

/** The files by which Hadoop, Spark's streams and Delta Lake commit. */
public final class HadoopCommitOrder implements CommitOrder {
  @Override
  public boolean isLog(String directory) {
    return directory.equals("_delta_log/") || directory.equals("_spark_metadata/");
  }

  @Override
  public boolean isMarker(String file) {
    return file.equals("_SUCCESS");
  }
}
