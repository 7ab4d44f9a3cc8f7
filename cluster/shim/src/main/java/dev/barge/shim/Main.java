package dev.barge.shim;

/** The jar's entry point, for users and for the engines alike. */
public final class Main {
  /** The only argument with which an engine starts its submitter. */
  public static final String SUBMIT_MAPREDUCE = "--submit-mapreduce";

  public static final String SUBMIT_SPARK = "--submit-spark";

  private Main() {}

  public static void main(String[] arguments) throws Exception {
    String only = arguments.length == 1 ? arguments[0] : "";
    if (only.equals(SUBMIT_MAPREDUCE)) {
      new MapReduceSubmitter().runAsChild();
    } else if (only.equals(SUBMIT_SPARK)) {
      new SparkSubmitter().runAsChild();
    } else {
      System.exit(ToolLauncher.run(arguments));
    }
  }
}
