package dev.barge.core.merging;

import dev.barge.core.format.Codec;
import dev.barge.core.format.Format;
import dev.barge.core.format.Formats;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.transform.Recompression;
import dev.barge.core.write.Producer;
import dev.barge.store.Checksum;
import dev.barge.store.Precondition;
import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one file of many. One that does not fit the first fails it with {@code CONFLICT}.
 *
 * @param sources one for each input
 * @param wary whether a header or a title among the rows fails it too
 * @param recordPath where the record goes, which is written before the merged file shows
 * @param base where the members' names start, below the target
 */
record Join(
    List<Item> inputs,
    List<MergeRecord.Source> sources,
    MergeRecord.Terms terms,
    boolean wary,
    String recordPath,
    String base)
    implements Producer {
  private static final int PARQUET_MEMORY_BYTES = 4 << 20;
  private static final int ARRAY_BYTES = 128 * 1024;

  /** Stored formats name these. */
  enum Mode {
    /** Each file's content, ended by a line break. */
    TEXT,
    /** The same, with only the first file's first record. */
    HEADED,
    /** Each file as it is compressed, and a compressed line break where its content lacks one. */
    RAW,
    PARQUET
  }

  @Override
  public long likelyBytes() {
    return Recompression.contentBytes(inputs);
  }

  @Override
  public long workingBytes() {
    long content = Recompression.contentBytes(inputs);
    return terms.mode() == Mode.PARQUET
        ? PARQUET_MEMORY_BYTES + ParquetFooter.GROWTH * Math.min(content, Formats.MAX_FOOTER_BYTES)
        : Codec.of(inputs.get(0).entry().path()).bytesToDecode()
            + terms.codec().bytesToEncode(terms.mode() == Mode.RAW ? 1 : content);
  }

  @Override
  public void make(InputFiles files, OutputStream out, TaskGroup tasks) throws IOException {
    if (terms.mode() == Mode.PARQUET) {
      joinParquet(files, out);
    } else if (terms.mode() == Mode.RAW) {
      joinCompressed(files, out, tasks);
    } else {
      try (OutputStream encoder =
          terms.codec().encode(out, Recompression.contentBytes(inputs), tasks::beside)) {
        joinText(files, encoder);
      }
    }
  }

  private void joinText(InputFiles files, OutputStream out) throws IOException {
    byte[] buffer = new byte[TextStart.BYTES];
    String likeness = null;
    Map<Long, Boolean> leads = new HashMap<>();
    for (Item file : inputs) {
      try (InputStream in = Recompression.content(file, files.next())) {
        int length = in.readNBytes(buffer, 0, buffer.length);
        TextStart start = requireText(file, buffer, length, likeness, leads);
        if (start.format() == Format.EMPTY) {
          continue;
        }
        int from = likeness == null ? 0 : start.headerEnd();
        likeness = start.likeness();
        Quoting quoting = terms.mode() == Mode.HEADED ? new Quoting() : null;
        if (!passOn(buffer, from, length, in, out, quoting)) {
          out.write('\n');
        }
        // The next file's rows would become part of this one's last field.
        if (quoting != null && quoting.isOpen()) {
          throw StoreException.failed(file.uri(), "ends inside a quoted field.");
        }
      }
    }
  }

  private void joinCompressed(InputFiles files, OutputStream out, TaskGroup tasks)
      throws IOException {
    byte[] buffer = new byte[TextStart.BYTES];
    byte[] lineBreak = compress(new byte[] {'\n'}, tasks);
    Map<Long, Boolean> leads = new HashMap<>();
    for (Item file : inputs) {
      try (InputStream in = Recompression.content(file, new Tee(files.next(), out))) {
        int length = in.readNBytes(buffer, 0, buffer.length);
        requireText(file, buffer, length, "", leads);
        if (!passOn(buffer, 0, length, in, OutputStream.nullOutputStream(), null)) {
          out.write(lineBreak);
        }
      }
    }
    if (InputFiles.bytesOf(inputs) == 0) {
      out.write(compress(new byte[0], tasks));
    }
  }

  private byte[] compress(byte[] content, TaskGroup tasks) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream encoder = terms.codec().encode(bytes, content.length, tasks::beside)) {
      encoder.write(content);
    }
    return bytes.toByteArray();
  }

  /** {@code leads} has the first rows so far, and whether any file had more below each. */
  private TextStart requireText(
      Item file, byte[] head, int length, @Nullable String likeness, Map<Long, Boolean> leads)
      throws StoreException {
    TextStart start = TextStart.of(head, length, terms.mode(), wary);
    boolean alike = likeness == null || likeness.equals(start.likeness());
    boolean empty = start.format() == Format.EMPTY && !start.likeness().equals(TextStart.MARKED);
    if (!empty && !(start.format() == Format.TEXT && alike)) {
      throw misfit(file);
    }
    TextStart.Lead lead = start.lead();
    Boolean hadMore = lead == null ? null : leads.put(lead.digest(), lead.hasMore());
    if (lead != null && hadMore != null && (hadMore || lead.hasMore())) {
      throw misfit(file);
    }
    return start;
  }

  /** Writes the buffer from a place on, and then the rest. Returns whether no line is left open. */
  private static boolean passOn(
      byte[] buffer,
      int from,
      int filled,
      InputStream in,
      OutputStream out,
      @Nullable Quoting quoting)
      throws IOException {
    boolean ended = true;
    for (int start = from, end = filled;
        end > 0;
        start = 0, end = in.readNBytes(buffer, 0, buffer.length)) {
      if (start < end) {
        out.write(buffer, start, end - start);
        if (quoting != null) {
          quoting.pass(buffer, start, end);
        }
        ended = buffer[end - 1] == '\n';
      }
    }
    return ended;
  }

  private void joinParquet(InputFiles files, OutputStream out) throws IOException {
    Formats.ParquetJoin join = Formats.get().joinParquet(out);
    long largest = inputs.stream().mapToLong(file -> file.entry().size()).max().orElseThrow();
    List<byte[]> arrays = new ArrayList<>();
    for (long left = Math.min(largest, PARQUET_MEMORY_BYTES); left > 0; left -= ARRAY_BYTES) {
      arrays.add(new byte[ARRAY_BYTES]);
    }
    String likeness = null;
    for (Item file : inputs) {
      try (Spool spool = new Spool(arrays, "cannot keep a part of a file here")) {
        files.next().transferTo(spool);
        ParquetFooter end = ParquetFooter.of(file, new Spooled(spool));
        if (end == null || (likeness != null && !likeness.equals(end.likeness()))) {
          throw misfit(file);
        }
        likeness = end.likeness();
        try {
          join.add(end.footer(), spool);
        } catch (IOException | RuntimeException e) {
          throw Formats.blame(file.uri(), "Parquet", e);
        }
      }
    }
    join.finish();
  }

  private static StoreException misfit(Item file) {
    return StoreException.conflict(
        file.uri(),
        "has another format, header or schema than the files that it is merged with, or may have a header or a title among its rows.");
  }

  @Override
  public boolean hasCompanion() {
    return true;
  }

  @Override
  public Companion companion(List<Fingerprint> read, long size, Checksum crc32c) {
    Iterable<MergeRecord.Member> members =
        () ->
            IntStream.range(0, inputs.size())
                .mapToObj(
                    i ->
                        new MergeRecord.Member(
                            inputs.get(i).name().substring(base.length()),
                            read.get(i),
                            sources.get(i)))
                .iterator();
    return new Companion(
        recordPath,
        MergeRecord.payload(new MergeRecord.Header(terms, size, crc32c, inputs.size()), members),
        Precondition.ABSENT);
  }

  /** Writes whatever is read through it. */
  private static final class Tee extends InputStream {
    private final InputStream in;
    private final OutputStream out;

    Tee(InputStream in, OutputStream out) {
      this.in = in;
      this.out = out;
    }

    @Override
    public int read() throws IOException {
      int value = in.read();
      if (value >= 0) {
        out.write(value);
      }
      return value;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      if (count > 0) {
        out.write(bytes, offset, count);
      }
      return count;
    }
  }

  private record Spooled(Spool spool) implements Formats.Bytes {
    @Override
    public long length() {
      return spool.length();
    }

    @Override
    public void readFully(long position, byte[] into, int offset, int count) throws IOException {
      if (position < 0 || position > length() - count) {
        throw new EOFException();
      }
      spool.copy(position, into, offset, count);
    }
  }
}
