package dev.barge.cli.dialect;

import dev.barge.core.browse.Browser;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import dev.barge.store.TempFile;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that grows on local disk while a job runs, and is published when that has ended. */
final class StagedFile implements AutoCloseable {
  private static final String FAILURE = "cannot keep a log or manifest here";

  private final TempFile file;
  private final OutputStream out;
  private @Nullable IOException failure;

  interface Writer {
    void writeTo(OutputStream out) throws IOException;
  }

  StagedFile(boolean gzip) throws StoreException {
    file = TempFile.create(FAILURE);
    // A signal ends the process without a return through the callers.
    file.path().toFile().deleteOnExit();
    try {
      // Not a channel, which one interrupted thread would close for all.
      OutputStream plain = new FileOutputStream(file.path().toFile());
      out = new BufferedOutputStream(gzip ? new GZIPOutputStream(plain) : plain);
    } catch (IOException e) {
      throw StoreException.noScratchSpace(FAILURE, e);
    }
  }

  /** A failure shows in {@link #publish}. */
  synchronized void add(Writer writer) {
    try {
      if (failure == null) {
        writer.writeTo(out);
      }
    } catch (IOException e) {
      failure = e;
    }
  }

  void addLine(String line) {
    add(stream -> stream.write((line + "\n").getBytes(StandardCharsets.UTF_8)));
  }

  synchronized void publish(Browser stores, Location place) throws StoreException {
    add(OutputStream::close);
    if (failure != null) {
      throw StoreException.noScratchSpace(FAILURE, failure);
    }
    stores.write(file.path(), place);
  }

  @Override
  public synchronized void close() {
    try (file) {
      out.close();
    } catch (IOException ignored) {
      // Nothing more is wanted from it.
    }
  }
}
