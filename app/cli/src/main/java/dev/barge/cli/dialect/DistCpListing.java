package dev.barge.cli.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.core.list.Item;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeText;
import dev.barge.store.Entry;
import dev.barge.store.Names;
import dev.barge.store.Preserved;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a SequenceFile of relative paths and DistCp's CopyListingFileStatus, uncompressed. */
final class DistCpListing {
  private static final int VERSION = 6;
  private static final int SYNC_ESCAPE = -1;
  private static final int ROWS_BETWEEN_SYNCS = 1000;
  private static final int ABSENT = -1;

  /** Lets a reader start in the middle. */
  private final byte[] sync = new byte[16];

  private long rows;

  DistCpListing() {
    ThreadLocalRandom.current().nextBytes(sync);
  }

  void writeHeader(OutputStream stream) throws IOException {
    DataOutputStream out = new DataOutputStream(stream);
    out.writeBytes("SEQ");
    out.writeByte(VERSION);
    writeText(out, "org.apache.hadoop.io.Text");
    writeText(out, "org.apache.hadoop.tools.CopyListingFileStatus");
    out.writeBoolean(/* compressed */ false);
    out.writeBoolean(/* in blocks */ false);
    out.writeInt(/* pairs of metadata */ 0);
    out.write(sync);
  }

  void writeRow(OutputStream stream, String key, Item item) throws IOException {
    ByteArrayOutputStream row = new ByteArrayOutputStream();
    DataOutputStream fields = new DataOutputStream(row);
    writeText(fields, key);
    int keyBytes = row.size();
    writeStatus(fields, item);
    DataOutputStream out = new DataOutputStream(stream);
    if (++rows % ROWS_BETWEEN_SYNCS == 0) {
      out.writeInt(SYNC_ESCAPE);
      out.write(sync);
    }
    out.writeInt(row.size());
    out.writeInt(keyBytes);
    row.writeTo(out);
  }

  private static void writeStatus(DataOutputStream out, Item item) throws IOException {
    Entry entry = item.entry();
    Preserved listed = entry.listed();
    String uri = Names.withoutSlash(item.uri());
    writeText(out, HadoopPaths.isLocal(uri) ? "file:" + uri : uri);
    out.writeLong(entry.size());
    out.writeBoolean(entry.isDirectory());
    out.writeShort((int) number(listed, Attribute.REPLICATION, entry.isFile() ? 1 : 0));
    out.writeLong(number(listed, Attribute.BLOCKSIZE, 0));
    out.writeLong(entry.modifiedMillis());
    out.writeLong(/* access time */ 0);
    out.writeShort(Objects.requireNonNullElse(listed.mode(), entry.isFile() ? 0666 : 0777));
    writeText(out, name(listed, Attribute.OWNER));
    writeText(out, name(listed, Attribute.GROUP));
    out.writeByte(/* ACL entries */ ABSENT);
    out.writeInt(/* extended attributes */ ABSENT);
    // The file is one chunk.
    out.writeLong(0);
    out.writeLong(entry.size());
  }

  private static long number(Preserved listed, Attribute attribute, long otherwise) {
    return Objects.requireNonNullElse(listed.number(attribute), otherwise);
  }

  private static String name(Preserved listed, Attribute attribute) {
    return AttributeText.name(Objects.requireNonNullElse(listed.get(attribute), ""));
  }

  /**
   * Its length comes first: in one byte up to 127, else after a byte that tells how many follow.
   */
  private static void writeText(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    int lengthBytes = (Integer.SIZE - Integer.numberOfLeadingZeros(bytes.length) + 7) / 8;
    if (bytes.length > Byte.MAX_VALUE) {
      out.writeByte(-112 - lengthBytes);
    }
    for (int i = Math.max(1, lengthBytes) - 1; i >= 0; i--) {
      out.writeByte(bytes.length >> (8 * i));
    }
    out.write(bytes);
  }
}
