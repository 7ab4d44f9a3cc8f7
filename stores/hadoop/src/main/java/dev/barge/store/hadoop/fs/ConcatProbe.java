package dev.barge.store.hadoop.fs;

import dev.barge.store.BoundedCache;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.Call;
import dev.barge.store.hadoop.metadata.Layouts;
import java.io.IOException;
import java.util.List;

/**
 * Finds out how parts can be joined in a directory, by trying it on files of one byte. Asking would
 * not do: older connectors declare nothing, and HDFS declares concat even in an encryption zone.
 */
final class ConcatProbe {
  private static final String SETTING = "fs.barge.join";
  private static final Payload ONE_BYTE = Payload.of(new byte[1]);

  /** From the best to the worst. */
  enum JoinMethod {
    CONCAT,
    APPEND,
    NONE
  }

  private final FsAdapter fs;
  private final FsWriter workFiles;
  private final JoinMethod best;
  private final BoundedCache<String, JoinMethod> known = new BoundedCache<>();

  ConcatProbe(FsAdapter fs, FsWriter workFiles, JoinMethod best) {
    this.fs = fs;
    this.workFiles = workFiles;
    this.best = best;
  }

  /** The best way that the user allows. */
  static JoinMethod best(Settings settings) throws StoreException {
    Settings.Value value = settings.find(List.of(SETTING));
    for (JoinMethod method : JoinMethod.values()) {
      if (value == null || method.name().equalsIgnoreCase(value.text())) {
        return method;
      }
    }
    throw StoreException.invalid(SETTING, "must be concat, append or none.");
  }

  JoinMethod methodFor(NewFile file) throws IOException {
    // An erasure-coded file cannot be appended to, where its neighbour can.
    String place = Names.parent(file.path()) + Layouts.policyName(file.attributes().preserved());
    return best == JoinMethod.NONE ? best : known.get(place, () -> probe(file));
  }

  private JoinMethod probe(NewFile file) throws IOException {
    String first = file.newWorkFile();
    String second = file.newWorkFile();
    try {
      workFiles.create(file, first, ONE_BYTE);
      if (best == JoinMethod.CONCAT) {
        workFiles.create(file, second, ONE_BYTE);
        if (doubles(first, () -> fs.concat(first, List.of(second)))) {
          return JoinMethod.CONCAT;
        }
      }
      return doubles(first, () -> fs.append(first, false, 1, ONE_BYTE::writeTo))
          ? JoinMethod.APPEND
          : JoinMethod.NONE;
    } finally {
      // One that cannot be deleted is swept up with other work files.
      Exception ignored = new IOException();
      workFiles.discard(first, ignored);
      workFiles.discard(second, ignored);
    }
  }

  /** Connectors say "not supported" with any exception. A wrong no costs only speed. */
  private boolean doubles(String path, Call.Action trial) throws IOException {
    try {
      trial.run();
    } catch (IOException | RuntimeException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      return false;
    }
    Entry joined = fs.status(path);
    return joined != null && joined.size() == 2;
  }
}
