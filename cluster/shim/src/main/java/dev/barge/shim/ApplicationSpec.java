package dev.barge.shim;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The application that a submitter is to start. It holds secrets, and travels only on the
 * submitter's standard input.
 */
public final class ApplicationSpec implements Serializable {
  private static final long serialVersionUID = 1;

  public String name = "";
  public String ticket = "";
  public int workers;
  public int memoryMiB;
  public int cores;
  public @Nullable String queue;
  public @Nullable String principal;
  public @Nullable String keytab;

  /** Whether the user's environment holds keys that the submitter's does not. */
  public boolean keysWithheld;

  /** The local path of this jar. */
  public String jar = "";

  /** The local path of the workers' archive, a tar whose name tells its content. */
  public String archive = "";

  /** Starts a worker from the archive's directory. The first word is Java, absolute or in there. */
  public final List<String> command = new ArrayList<>();

  /** Framework settings that stand in for the site's, so those that a worker needs beat them. */
  public final Map<String, String> defaults = new TreeMap<>();

  /** Framework settings that beat all others. */
  public final Map<String, String> settings = new TreeMap<>();

  /** The secrets that were left out of Spark's copy of the site files. */
  public final Map<String, String> siteSecrets = new TreeMap<>();

  /** The directory of that copy, which the submitter removes if it outlives the client. */
  public @Nullable String siteCopies;
}
