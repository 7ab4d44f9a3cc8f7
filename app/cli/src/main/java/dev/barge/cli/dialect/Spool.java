package dev.barge.cli.dialect;

import dev.barge.core.browse.Browser;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that grows on local disk while a job runs, and is published when that has ended. */
final class Spool implements AutoCloseable {
  private final Path file;
  private final OutputStream out;
  private @Nullable IOException failure;

  interface Writer {
    void writeTo(OutputStream out) throws IOException;
  }

  Spool(boolean gzip) throws StoreException {
    try {
      file = Files.createTempFile("barge-", ".spool");
      // A signal ends the process without a return through the callers.
      file.toFile().deleteOnExit();
      // Not a channel, which one interrupted thread would close for all.
      OutputStream plain = new FileOutputStream(file.toFile());
      out = new BufferedOutputStream(gzip ? new GZIPOutputStream(plain) : plain);
    } catch (IOException e) {
      throw noSpace(e);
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
      throw noSpace(failure);
    }
    stores.write(file, place);
  }

  private static StoreException noSpace(IOException error) {
    return StoreException.noScratchSpace("cannot keep a log or manifest here", error);
  }

  @Override
  public synchronized void close() {
    try {
      Files.deleteIfExists(file);
      out.close();
    } catch (IOException ignored) {
      // It is private, and among the temporary files.
    }
  }
}
