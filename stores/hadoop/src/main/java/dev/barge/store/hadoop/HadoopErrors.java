package dev.barge.store.hadoop;

import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.hdfs.protocol.QuotaExceededException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.RpcException;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Turns Hadoop's exceptions into a kind and a sentence. */
public final class HadoopErrors {
  private static final Set<String> BUSY =
      Set.of("RetriableException", "CallQueueOverflowException", "SafeModeException");

  /**
   * A plain IOException is how a NameNode says that no DataNode is free, among other things. The
   * rest come from one that is stopping.
   */
  private static final Set<String> PASSING =
      Set.of(
          "IOException",
          "IllegalStateException",
          "NullPointerException",
          "InterruptedException",
          "AssertionError");

  /** Only the check of a writer's lease names a file in this way. */
  private static final Pattern LOST_LEASE = Pattern.compile("\\(inode \\d+\\).*[Hh]older");

  public static final String NO_DATANODE =
      "the NameNode answers, but its DataNodes cannot be reached. Check that they run, and that no firewall closes their port;"
          + " if they have private addresses, set dfs.client.use.datanode.hostname=true.";

  private HadoopErrors() {}

  public static StoreException translate(String uri, Exception error) {
    // A broken pipeline throws one exception from both write() and close(), and Java then throws
    // another, since that one cannot suppress itself.
    if (error instanceof IllegalArgumentException
        && error.getCause() instanceof IOException pipeline
        && "Self-suppression not permitted".equals(error.getMessage())) {
      return translate(uri, pipeline);
    }
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      StoreException known = recognise(uri, cause, error);
      if (known != null) {
        return known;
      }
    }
    String summary = StoreException.summary(error);
    if (error instanceof IllegalArgumentException) {
      return StoreException.invalid(
          uri, summary + ". Check the address and the HDFS settings.", error);
    }
    Kind kind = error instanceof RuntimeException ? Kind.FAILED : Kind.UNAVAILABLE;
    return new StoreException(kind, uri, summary + ".", error);
  }

  /** Whether the failure itself, and not something behind it, says that the path is not there. */
  public static boolean meansAbsence(Throwable error) {
    Throwable local = unwrap(error);
    return local instanceof FileNotFoundException
        || local instanceof ParentNotDirectoryException
        // This is how a NameNode tells of a file on the way.
        || (local instanceof AccessControlException
            && StoreException.summary(local).contains("is not a directory"));
  }

  /** Whether a rename was refused because something has the new name. */
  public static boolean isNameTaken(Throwable error) {
    return causes(error).stream()
        .anyMatch(cause -> unwrap(cause) instanceof FileAlreadyExistsException);
  }

  private static Throwable unwrap(Throwable error) {
    if (!(error instanceof RemoteException remote)) {
      return error;
    }
    // Ranger's denial is of a subclass that only the NameNode has.
    return remote.getClassName().endsWith("AccessControlException")
        ? new AccessControlException(remote.getMessage())
        : remote.unwrapRemoteException();
  }

  private static @Nullable StoreException recognise(String uri, Throwable cause, Exception error) {
    if (cause instanceof StoreException known) {
      return known;
    }
    Throwable local = unwrap(cause);
    if (local instanceof ZoneKeyException noKey) {
      return noKey.explain(uri);
    }
    StoreException login = LoginErrors.ofConnection(uri, local, error);
    if (login != null) {
      return login;
    }
    String summary = StoreException.summary(local);
    Kind kind;
    String reason;
    if (LOST_LEASE.matcher(summary).find()) {
      // A router may also send the call to a file with the same id in another subcluster.
      kind = Kind.UNAVAILABLE;
      reason = "the NameNode no longer has the work file open: " + summary + ".";
    } else if (local instanceof FileNotFoundException && !cause.equals(error)) {
      // Some other file is missing, such as one that holds a token.
      kind = Kind.FAILED;
      reason = StoreException.summary(error) + " (not found: " + summary + ").";
    } else if (local instanceof FileNotFoundException) {
      kind = Kind.NOT_FOUND;
      reason = "no such file or directory.";
    } else if (local instanceof ParentNotDirectoryException
        || local instanceof FileAlreadyExistsException
        || summary.contains("is not a directory")) {
      kind = Kind.CONFLICT;
      reason = summary + ". Move away what has the name.";
    } else if (local instanceof AccessControlException) {
      kind = Kind.DENIED;
      reason = summary + ". Check the permissions, and which user runs the copy.";
    } else if (local instanceof QuotaExceededException) {
      kind = Kind.NO_SPACE;
      reason = summary + ". Raise the quota or free some space, then run again.";
    } else if (local instanceof ChecksumException || lacksBlocks(local)) {
      kind = Kind.FAILED;
      reason = "no DataNode has a sound copy of one of its blocks. Check it with hdfs fsck.";
    } else if (summary.matches(".* [1-9]\\d* node\\(s\\) are excluded.*")) {
      kind = Kind.UNAVAILABLE;
      reason = NO_DATANODE;
    } else if (local instanceof UnknownHostException) {
      kind = Kind.INVALID;
      reason = "unknown host. Check the name; for a nameservice, set HADOOP_CONF_DIR.";
    } else if (local instanceof ConnectException) {
      kind = Kind.UNAVAILABLE;
      reason = "connection refused. Check the host and port, and that HDFS is running.";
    } else if (local instanceof StandbyException) {
      kind = Kind.UNAVAILABLE;
      reason =
          "the NameNode is on standby. Name the cluster by its nameservice, with"
              + " HADOOP_CONF_DIR set, and check that one NameNode is active.";
    } else if (local instanceof RpcException) {
      kind = Kind.INVALID;
      reason = summary + ". Check that this is the NameNode's RPC port.";
    } else if (summary.contains("replication factor") || summary.contains("block size")) {
      kind = Kind.INVALID;
      reason = summary + ". Check dfs.replication and dfs.blocksize.";
    } else if (cause instanceof RemoteException remote) {
      String type = remote.getClassName().replaceFirst(".*[.$]", "");
      kind =
          BUSY.contains(type)
              ? Kind.THROTTLED
              : PASSING.contains(type) ? Kind.UNAVAILABLE : Kind.FAILED;
      reason = summary + ".";
    } else {
      return null;
    }
    return new StoreException(kind, uri, reason, error);
  }

  /** Whether a read found too few blocks. For an erasure-coded file, only the words say so. */
  public static boolean lacksBlocks(Throwable error) {
    return error instanceof BlockMissingException
        || StoreException.summary(error).contains(" missing blocks, the stripe is");
  }

  /** The error, and all that is behind it. */
  public static List<Throwable> causes(Throwable error) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      chain.add(cause);
    }
    return chain;
  }
}
