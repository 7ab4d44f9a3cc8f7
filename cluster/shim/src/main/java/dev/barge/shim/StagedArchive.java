package dev.barge.shim;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The workers' archive on the cluster's file system. It is uploaded once and never touched again,
 * since a NodeManager reuses its unpacked copy only while the path and time stay the same.
 */
final class StagedArchive {
  /** The name under which YARN links it into a container's directory. */
  static final String LINK = "barge-worker";

  private static final short OTHERS_WRITE = 0022;

  private static final int BUFFER_BYTES = 1 << 16;

  private StagedArchive() {}

  /** Returns its URI, with {@link #LINK} as the fragment. */
  static URI in(FileSystem files, Path directory, File archive) throws IOException {
    if (!files.exists(directory)) {
      FileSystem.mkdirs(files, directory, new FsPermission((short) 0700));
    }
    // Object stores make up owners and modes, so there only the bytes can be trusted.
    if (!files.getUri().getScheme().matches("(web|sweb)?hdfs|viewfs|file")) {
      return linked(compared(archive, files, directory));
    }
    requireOwn(files, directory);
    Path staged = present(archive, files, new Path(directory, archive.getName() + ".tar"));
    requireOwn(files, staged);
    return linked(staged);
  }

  private static URI linked(Path staged) {
    return URI.create(staged.toUri() + "#" + LINK);
  }

  private static Path present(File archive, FileSystem files, Path staged) throws IOException {
    if (!files.exists(staged)) {
      upload(archive, files, staged);
    }
    return files.makeQualified(staged);
  }

  private static void upload(File archive, FileSystem files, Path staged) throws IOException {
    Path draft = staged.suffix("." + UUID.randomUUID() + ".tmp");
    try {
      try (OutputStream out =
          files.create(
              draft,
              new FsPermission((short) 0600),
              false,
              BUFFER_BYTES,
              files.getDefaultReplication(draft),
              files.getDefaultBlockSize(draft),
              null)) {
        files.deleteOnExit(draft);
        Files.copy(archive.toPath(), out);
      }
      // Another job may have been quicker, and its copy is as good.
      if (!files.exists(staged) && !files.rename(draft, staged) && !files.exists(staged)) {
        throw new IOException("Cannot rename " + draft + " to " + staged + ".");
      }
    } finally {
      files.delete(draft, false);
    }
  }

  /** Named by its digest, since two tars of the same files differ in their times. */
  private static Path compared(File archive, FileSystem files, Path directory) throws IOException {
    String digest = digest(Files.newInputStream(archive.toPath()));
    Path staged = present(archive, files, new Path(directory, LINK + "-" + digest + ".tar"));
    if (!digest.equals(digest(files.open(staged)))) {
      throw new IOException(
          staged
              + " is not the workers' code that Barge sent. Remove it, and Barge makes it anew.");
    }
    return staged;
  }

  /** Closes the stream. */
  private static String digest(InputStream stream) throws IOException {
    try (InputStream in = stream) {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        digest.update(buffer, 0, count);
      }
      return new BigInteger(1, digest.digest()).toString(16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whoever can replace the archive can act as the user. */
  private static void requireOwn(FileSystem files, Path path) throws IOException {
    FileStatus status = files.getFileStatus(path);
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    if (!status.getOwner().equals(user) || (status.getPermission().toShort() & OTHERS_WRITE) != 0) {
      throw new IOException(
          status.getPath()
              + " holds the workers' code, so it must belong to "
              + user
              + " and be writable by nobody else. Remove it, and Barge makes it anew.");
    }
  }
}
