package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.format.Formats;
import dev.barge.core.list.Item;
import dev.barge.core.read.InputFiles;
import dev.barge.core.read.ReadTask;
import dev.barge.core.runtime.BufferPool;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.transform.Recompression;
import dev.barge.store.Access;
import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import dev.barge.store.StoreException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a file holds.
 *
 * @param mode how it would be joined if it is text; null if only its own first bytes matter
 * @param wary whether to look for a header or a title among the rows
 * @param whole whether to read all of it, to find any damage
 */
record FormatProbe(Item file, Join.@Nullable Mode mode, boolean wary, boolean whole)
    implements ReadTask<FormatProbe.Finding> {
  private static final int FIRST_BYTES = 2 * TextStart.BYTES;

  /**
   * What it holds.
   *
   * @param stored by its own first bytes
   * @param content the same, unless it is compressed and was decoded
   * @param likeness equal for files that can be joined; null if this one cannot be
   * @param footerBytes of a Parquet file
   */
  record Finding(
      Format stored,
      Format content,
      @Nullable String likeness,
      int footerBytes,
      TextStart.@Nullable Lead lead,
      @Nullable Access access)
      implements Serializable {}

  @Override
  public Finding run(TaskGroup tasks, Meter meter) throws StoreException {
    Entry entry = file.entry();
    long first = Math.min(entry.size(), mode == null ? Format.TELLING_BYTES : FIRST_BYTES);
    byte[] head = InputFiles.range(tasks, file, new ByteRange(0, first));
    Format stored = Format.of(head, head.length);
    if (mode == null) {
      return new Finding(stored, stored, null, 0, null, entry.access());
    }
    Access access = entry.access();
    if (!file.store().traits().realDirectories()) {
      access = Access.both(access, tasks.details(file.store(), entry).attributes().access());
    }
    if (stored == Format.PARQUET) {
      ParquetFooter end;
      try (Ranges ranges = new Ranges(tasks, file, head)) {
        end = ParquetFooter.of(file, ranges);
      }
      if (end != null && whole) {
        byte[] footer = end.footer();
        end = InputFiles.read(tasks, file, whole, in -> readPages(footer, in)) ? end : null;
      }
      return end == null
          ? new Finding(stored, stored, null, 0, null, access)
          : new Finding(stored, stored, end.likeness(), end.footer().length, null, access);
    }
    Format named = Format.ofName(entry.path());
    if (stored.isContainer() || named != null) {
      return new Finding(stored, named == null ? stored : named, null, 0, null, access);
    }
    TextStart start =
        whole || Codec.of(entry.path()) != Codec.NONE
            ? InputFiles.read(tasks, file, whole, in -> readText(in, mode))
            : TextStart.of(head, Math.min(head.length, TextStart.BYTES), mode, wary);
    boolean joins = start.format() == Format.TEXT || start.format() == Format.EMPTY;
    return new Finding(
        stored, start.format(), joins ? start.likeness() : null, 0, start.lead(), access);
  }

  private boolean readPages(byte[] footer, InputStream in) throws IOException {
    try {
      boolean joins = Formats.get().checkParquet(footer, in);
      in.transferTo(OutputStream.nullOutputStream());
      return joins;
    } catch (IOException | RuntimeException e) {
      throw Formats.blame(file.uri(), "Parquet", e);
    }
  }

  private TextStart readText(InputStream raw, Join.Mode joining) throws IOException {
    try (InputStream in = Recompression.content(file, raw)) {
      byte[] head = in.readNBytes(TextStart.BYTES);
      TextStart start = TextStart.of(head, head.length, joining, wary);
      if (!whole) {
        return start;
      }
      Quoting quoting = new Quoting();
      quoting.pass(head, start.headerEnd(), head.length);
      byte[] buffer = new byte[TextStart.BYTES];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        quoting.pass(buffer, 0, count);
      }
      boolean cutShort =
          joining == Join.Mode.HEADED && start.format() == Format.TEXT && quoting.isOpen();
      return cutShort ? new TextStart(Format.UNCLOSED, 0, "", null) : start;
    }
  }

  @Override
  public Size size() {
    return whole ? new Size(0, 0, file.entry().size()) : Size.NONE;
  }

  /** A file of which the start has been read. */
  private static final class Ranges implements Formats.Bytes, AutoCloseable {
    private final TaskGroup tasks;
    private final Item file;
    private final byte[] head;
    private BufferPool.@Nullable Reservation memory;

    Ranges(TaskGroup tasks, Item file, byte[] head) {
      this.tasks = tasks;
      this.file = file;
      this.head = head;
    }

    @Override
    public long length() {
      return file.entry().size();
    }

    @Override
    public void readFully(long position, byte[] into, int offset, int count) throws IOException {
      if (position < 0) {
        throw new EOFException();
      }
      if (position + count <= head.length) {
        System.arraycopy(head, (int) position, into, offset, count);
      } else {
        if (count > FIRST_BYTES && memory == null) {
          memory = InputFiles.reserve(tasks, file.uri(), 0, (long) ParquetFooter.GROWTH * count);
        }
        System.arraycopy(
            InputFiles.range(tasks, file, new ByteRange(position, count)), 0, into, offset, count);
      }
    }

    @Override
    public void close() {
      if (memory != null) {
        memory.close();
      }
    }
  }
}
