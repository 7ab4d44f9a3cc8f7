package dev.barge.store.hadoop.fs;

import java.io.IOException;
import java.lang.reflect.Method;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Finds and closes open files, on file systems that have HDFS's two methods for it. They are looked
 * up by name, since connectors built for older Hadoops have them without an interface.
 */
final class Leases {
  private final FileSystem files;
  private final @Nullable Method recoverLease;
  private volatile @Nullable Method isFileClosed;

  Leases(FileSystem files) {
    this.files = files;
    this.recoverLease = find("recoverLease", files);
    this.isFileClosed = find("isFileClosed", files);
  }

  private static @Nullable Method find(String name, FileSystem files) {
    try {
      Method method = files.getClass().getMethod(name, Path.class);
      return method.trySetAccessible() ? method : null;
    } catch (NoSuchMethodException | LinkageError e) {
      return null;
    }
  }

  boolean exist() {
    return isFileClosed != null;
  }

  boolean isOpen(Path file) throws IOException {
    Method method = isFileClosed;
    try {
      return method != null && !call(method, file);
    } catch (UnsupportedOperationException e) {
      isFileClosed = null;
      return false;
    }
  }

  void recover(Path file) throws IOException {
    if (recoverLease != null) {
      call(recoverLease, file);
    }
  }

  private boolean call(Method method, Path file) throws IOException {
    try {
      return Boolean.TRUE.equals(method.invoke(files, file));
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
    }
  }
}
