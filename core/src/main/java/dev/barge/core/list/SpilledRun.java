package dev.barge.core.list;

import dev.barge.store.Access;
import dev.barge.store.Entry;
import dev.barge.store.Preserved;
import dev.barge.store.Spool;
import dev.barge.store.StoreException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sorted entries in a stretch of a spool. */
final class SpilledRun {
  static final String FAILURE = "cannot sort a large listing here";

  private static final Entry.Kind[] KINDS = Entry.Kind.values();

  private final DataInputStream in;
  private int unread;
  private Entry head;

  private SpilledRun(DataInputStream in, int count) throws IOException {
    this.in = in;
    this.head = read(in);
    this.unread = count - 1;
  }

  static SpilledRun appendTo(Spool file, List<Entry> entries) throws StoreException {
    try {
      long start = file.length();
      DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file));
      for (Entry entry : entries) {
        write(entry, out);
      }
      out.flush();
      InputStream in = new BufferedInputStream(file.from(start));
      return new SpilledRun(new DataInputStream(in), entries.size());
    } catch (IOException e) {
      throw StoreException.noScratchSpace(FAILURE, e);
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
      throw StoreException.noScratchSpace(FAILURE, e);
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
    Preserved values = new Preserved(new String(listed, StandardCharsets.US_ASCII));
    return new Entry(path, kind, size, modified, version, access, problem, values);
  }

  private static @Nullable String readOptional(DataInputStream in) throws IOException {
    String text = in.readUTF();
    return text.isEmpty() ? null : text;
  }
}
