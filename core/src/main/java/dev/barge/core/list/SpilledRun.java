package dev.barge.core.list;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.StoreException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sorted entries in a stretch of a temporary file. */
final class SpilledRun {
  private static final Entry.Kind[] KINDS = Entry.Kind.values();

  private final DataInputStream in;
  private int unread;
  private Entry head;

  private SpilledRun(DataInputStream in, int count) throws IOException {
    this.in = in;
    this.head = read(in);
    this.unread = count - 1;
  }

  /** A private file for any number of runs, which vanishes once it is closed. */
  static FileChannel newFile() throws StoreException {
    try {
      return FileChannel.open(
          Files.createTempFile("barge-", ".sort"),
          StandardOpenOption.READ,
          StandardOpenOption.WRITE,
          StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  static SpilledRun appendTo(FileChannel file, List<Entry> entries) throws StoreException {
    try {
      long start = file.position();
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
      for (Entry entry : entries) {
        write(entry, out);
      }
      out.flush();
      InputStream in = new BufferedInputStream(new From(file, start));
      return new SpilledRun(new DataInputStream(in), entries.size());
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Reads a file that others read too, at a position of its own. */
  private static final class From extends InputStream {
    private final FileChannel file;
    private long position;

    From(FileChannel file, long position) {
      this.file = file;
      this.position = position;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = file.read(ByteBuffer.wrap(buffer, offset, length), position);
      position += Math.max(count, 0);
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }
  }

  Entry head() {
    return head;
  }

  /** Moves to the next entry, or returns false. */
  boolean advance() throws StoreException {
    if (unread-- == 0) {
      return false;
    }
    try {
      head = read(in);
      return true;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void write(Entry entry, DataOutputStream out) throws IOException {
    Access access = entry.access();
    out.writeUTF(entry.path());
    out.writeByte(Arrays.binarySearch(KINDS, entry.kind()));
    out.writeLong(entry.size());
    out.writeLong(entry.modifiedMillis());
    out.writeUTF(entry.version());
    out.writeShort(access == null ? -1 : access.mode());
    out.writeUTF(access == null || access.group() == null ? "" : access.group());
    out.writeUTF(Objects.requireNonNullElse(entry.problem(), ""));
    // Extended attributes can be longer than writeUTF allows.
    byte[] listed = entry.listed().text().getBytes(StandardCharsets.US_ASCII);
    out.writeInt(listed.length);
    out.write(listed);
  }

  private static Entry read(DataInputStream in) throws IOException {
    String path = in.readUTF();
    Entry.Kind kind = KINDS[in.readByte()];
    long size = in.readLong();
    long modified = in.readLong();
    String version = in.readUTF();
    int mode = in.readShort();
    String group = readOptional(in);
    Access access = mode < 0 ? null : new Access(mode, group);
    String problem = readOptional(in);
    byte[] listed = new byte[in.readInt()];
    in.readFully(listed);
    return new Entry(
        path,
        kind,
        size,
        modified,
        version,
        access,
        problem,
        new Preserved(new String(listed, StandardCharsets.US_ASCII)));
  }

  private static @Nullable String readOptional(DataInputStream in) throws IOException {
    String text = in.readUTF();
    return text.isEmpty() ? null : text;
  }

  private static StoreException failure(IOException error) {
    return StoreException.noScratchSpace("cannot sort a large listing here", error);
  }
}
