package dev.barge.store.hadoop;

import dev.barge.store.Headroom;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.SystemErasureCodingPolicies;
import org.jspecify.annotations.Nullable;

/** What the stores in the packages below this one share with the HDFS store. */
public final class HadoopSupport {
  private static final long LOGOUT_MILLIS = 2000;
  private static final int MAX_NAME_CODE_POINTS = 50;

  private HadoopSupport() {}

  /** Nothing watches these calls, and a silent server must not hold up the end of the job. */
  public static void logOut(Runnable calls) {
    Thread thread = new Thread(calls, "barge-logout");
    thread.setDaemon(true);
    thread.start();
    try {
      thread.join(LOGOUT_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  /** The site files with the command line's settings on top, and without Hadoop's defaults. */
  public static Configuration configuration(Settings settings) throws StoreException {
    return HadoopSite.read(settings);
  }

  /** Adds one more file of settings. Those of the command line stay on top. */
  public static void addFile(Configuration configuration, Path file) throws StoreException {
    HadoopSite.add(configuration, file);
  }

  /** For HDFS behind a view. */
  public static void tuneHdfs(Configuration configuration) {
    HdfsClient.tune(configuration);
  }

  /** Whether a new file must be replicated, even in an erasure-coded directory. */
  public static boolean mustReplicate(Preserved preserved) {
    return HdfsLayouts.mustReplicate(preserved);
  }

  /** The erasure-coding policy that a new file is to have, if its directory is not to decide. */
  public static @Nullable String policyName(Preserved preserved) {
    return HdfsLayouts.policyName(preserved);
  }

  /** The same policy, if it is one of Hadoop's own. */
  public static @Nullable ErasureCodingPolicy policy(Preserved preserved) {
    String name = policyName(preserved);
    return name == null ? null : SystemErasureCodingPolicies.getByName(name);
  }

  /** An erasure-coded file has a cell buffer and a pipeline for each unit, however small it is. */
  public static long memoryToWrite(long queuedBytes, @Nullable ErasureCodingPolicy policy) {
    if (policy == null) {
      return queuedBytes;
    }
    int pipelines = policy.getNumDataUnits() + policy.getNumParityUnits();
    expectPipelines(pipelines);
    return pipelines * (policy.getCellSize() + queuedBytes);
  }

  /** A pipeline has a socket, and two threads that each wait in a selector of two open files. */
  static void expectPipelines(int ofOneFile) {
    Headroom.expectStreamsOf(5 * ofOneFile, 2 * ofOneFile);
  }

  public static StoreException translate(String uri, Exception error) {
    return HdfsErrors.translate(uri, error);
  }

  /** Whether the failure itself, and not something behind it, says that the path is not there. */
  public static boolean meansAbsence(Throwable error) {
    return HdfsErrors.meansAbsence(error);
  }

  /** Names the preserved attribute, if that is why a NameNode would not create a file. */
  public static StoreException blameLayout(StoreException refusal, Preserved preserved) {
    return HdfsLayouts.explain(refusal, preserved);
  }

  /** All but extended attributes, and the ACL if there is one. */
  public static Preserved listed(HdfsFileStatus status) {
    return HdfsAttributes.listed(status);
  }

  /**
   * A setting that decides where a job goes or as whom, so a diagnosis shows it. Empty if unset.
   */
  public static String deciding(String key, Configuration configuration, Settings settings) {
    String value = configuration.getTrimmed(key, "");
    if (!value.isEmpty()) {
      String[] files = configuration.getPropertySources(key);
      boolean given = files == null || settings.overrides().containsKey(key);
      settings.trail().add(key, value, given ? "the command line" : files[files.length - 1]);
    }
    return value;
  }

  /** The location's, or else that of fs.defaultFS if it has the same scheme. */
  public static String authority(
      Location location, Configuration configuration, Settings settings) {
    if (!location.authority().isEmpty()) {
      return location.authority();
    }
    Location defaultFs =
        Location.parse(deciding("fs.defaultFS", configuration, settings), new Secrets());
    return defaultFs.scheme().equals(location.scheme()) ? defaultFs.authority() : "";
  }

  /** Whether a rename was refused because something has the new name. */
  public static boolean isNameTaken(Throwable error) {
    return HdfsErrors.isNameTaken(error);
  }

  /**
   * For a file that makes way for its replacement. It is not a work file's name, or a later run
   * would sweep away the only copy of the old file.
   */
  public static String asideName(String path) {
    String name = Names.last(path);
    int kept = Math.min(MAX_NAME_CODE_POINTS, name.codePointCount(0, name.length()));
    return Names.parent(path)
        + ".barge-old-"
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
        + "-"
        + name.substring(0, name.offsetByCodePoints(0, kept));
  }

  /** Under /.reserved/raw, an encrypted file looks like any other and reads as ciphertext. */
  public static void refuseReserved(String path, String uri) throws StoreException {
    if (path.equals(".reserved") || path.startsWith(".reserved/")) {
      throw StoreException.invalid(
          uri,
          "is under /.reserved, where encrypted files are read and written as ciphertext."
              + " Use the ordinary path, or start both source and target with hdfs://HOST/.reserved/raw.");
    }
  }

  /** A NameNode can refuse a taken name, but cannot be told which version to replace. */
  public static Options.Rename renameOption(Precondition precondition) {
    return precondition.equals(Precondition.ABSENT)
        ? Options.Rename.NONE
        : Options.Rename.OVERWRITE;
  }
}
