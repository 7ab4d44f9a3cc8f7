package dev.barge.core.merging;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.read.Fingerprint;
import dev.barge.core.read.InputFiles;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.store.Algorithm;
import dev.barge.store.ArrayOutput;
import dev.barge.store.Checksum;
import dev.barge.store.Hasher;
import dev.barge.store.Names;
import dev.barge.store.Payload;
import dev.barge.store.StoreException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a merged file is made of. It is kept beside that file as JSON lines: the header, then the
 * members in their order. Users' targets hold these, so every version must stay readable.
 */
final class MergeRecord {
  static final int MAX_MEMBERS = 50_000;

  private static final int VERSION = 1;
  private static final String VERSION_FIELD = "bargeMerge";
  private static final long MAX_BYTES = 128 << 20;
  private static final int MAX_FIELDS = 32;
  private static final JsonFactory JSON = new JsonFactory().setRootValueSeparator("\n");

  private MergeRecord() {}

  /**
   * How a merged file is made.
   *
   * @param output its name, without the directory
   * @param up how many directories above the record the members' names start
   */
  record Terms(String output, Join.Mode mode, Codec codec, int up) implements Serializable {
    /**
     * Where the members' names start, for a record of this name or path. Null if that is above its
     * root.
     */
    @Nullable String base(String record) {
      String base = Names.parent(record);
      for (int i = 0; i < up; i++) {
        if (base.isEmpty()) {
          return null;
        }
        base = Names.parent(base);
      }
      return base;
    }
  }

  /** The first line. The size and the checksum are the merged file's. */
  record Header(Terms terms, long size, Checksum crc32c, int members) {}

  /** A file that was merged, as it was then. */
  record Member(String name, Fingerprint content, Source source) {}

  /**
   * Which file a member was.
   *
   * @param origin see {@link MergeContext#origin}
   * @param moved a move may have deleted it, so that its name can be in new use
   */
  record Source(String origin, String version, boolean moved) implements Serializable {
    static Source of(Item file, boolean moved) {
      return new Source(MergeContext.origin(file), file.entry().version(), moved);
    }
  }

  /** Sums up which files a record's members were, whatever their content. */
  static final class Roster {
    private final Hasher names = Algorithm.SHA256.newHasher();
    private boolean anyMoved;

    void add(Member member) {
      byte[] bytes =
          (member.name() + "\0" + member.source().origin() + "\0").getBytes(StandardCharsets.UTF_8);
      names.update(bytes, 0, bytes.length);
      anyMoved |= member.source().moved();
    }

    boolean anyMoved() {
      return anyMoved;
    }

    /** Call it once. */
    String digest() {
      return names.finish().hex();
    }
  }

  /** Takes a record's lines in turn. */
  interface Visitor {
    void member(Header header, Member member) throws StoreException;
  }

  /** The record's bytes, which are made anew for each use so that they take no memory. */
  static Payload payload(Header header, Iterable<Member> members) {
    class Sink extends ArrayOutput {
      final Hasher hasher;
      long length;

      Sink(Algorithm algorithm) {
        hasher = algorithm.newHasher();
        writeOrCrash(header, members, this);
      }

      @Override
      public void write(byte[] bytes, int offset, int count) {
        hasher.update(bytes, offset, count);
        length += count;
      }
    }
    Sink measured = new Sink(Algorithm.CRC32C);
    Checksum crc32c = measured.hasher.finish();
    return new Payload() {
      @Override
      public long length() {
        return measured.length;
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        write(header, members, out);
      }

      @Override
      public Checksum checksum(Algorithm algorithm) {
        return algorithm == Algorithm.CRC32C ? crc32c : new Sink(algorithm).hasher.finish();
      }
    };
  }

  static byte[] headerLine(Header header) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    writeOrCrash(header, List.of(), bytes);
    return bytes.toByteArray();
  }

  /** For a stream that cannot fail. */
  private static void writeOrCrash(Header header, Iterable<Member> members, OutputStream out) {
    try {
      write(header, members, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(Header header, Iterable<Member> members, OutputStream out)
      throws IOException {
    try (JsonGenerator json =
        JSON.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
      Terms terms = header.terms();
      json.writeStartObject();
      json.writeNumberField(VERSION_FIELD, VERSION);
      json.writeStringField("output", terms.output());
      json.writeNumberField("size", header.size());
      json.writeStringField("crc32c", header.crc32c().hex());
      json.writeStringField("way", terms.mode().name().toLowerCase(Locale.ROOT));
      json.writeStringField("codec", terms.codec().label());

      json.writeNumberField("up", terms.up());
      json.writeNumberField("members", header.members());
      json.writeEndObject();
      for (Member member : members) {
        json.writeStartObject();
        json.writeStringField("name", member.name());
        json.writeNumberField("size", member.content().length());
        json.writeStringField("crc32c", HexFormat.of().toHexDigits(member.content().crc32c()));
        json.writeStringField("crc32", HexFormat.of().toHexDigits(member.content().crc32()));
        json.writeStringField("version", member.source().version());
        json.writeStringField("origin", member.source().origin());
        json.writeBooleanField("moved", member.source().moved());
        json.writeEndObject();
      }
      json.writeRaw('\n');
    }
  }

  /** The reverse of {@link #headerLine}. */
  static Header parseHeader(byte[] line) {
    try (JsonParser json = JSON.createParser(line)) {
      return header(fields(json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails unless the record is whole. The visitor may have had some members by then. */
  static Header read(TaskGroup tasks, Item record, Visitor visitor) throws StoreException {
    if (record.entry().size() > MAX_BYTES) {
      throw damaged(record, "it is over 128 MiB");
    }
    return InputFiles.read(tasks, record, /* whole= */ true, in -> parse(record, in, visitor));
  }

  static Header parse(Item record, InputStream in, Visitor visitor) throws StoreException {
    try (JsonParser json = JSON.createParser(in)) {
      return read(record, json, visitor);
    } catch (StoreException e) {
      throw e;
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(record, StoreException.summary(e));
    }
  }

  private static Header read(Item record, JsonParser json, Visitor visitor) throws IOException {
    Map<String, String> first = fields(json);
    long version = number(first, VERSION_FIELD, Integer.MAX_VALUE);
    if (version > VERSION) {
      throw StoreException.tooNew(record.uri(), "merge record", version, VERSION, "");
    }
    Header header = header(first);
    String output = header.terms().output();
    if (output.indexOf('/') >= 0
        || !Names.last(record.name()).startsWith(MergeNames.recordOf(output))) {
      throw new IOException("its name is not that of its file's record");
    }
    String before = "";
    for (int i = 0; i < header.members(); i++) {
      Map<String, String> line = fields(json);
      String name = text(line, "name");
      if (Names.compare(before, name) >= 0) {
        throw new IOException("its members are not in order");
      }
      before = name;
      Fingerprint content =
          new Fingerprint(
              number(line, "size", Long.MAX_VALUE), crc(line, "crc32c"), crc(line, "crc32"));
      Source source =
          new Source(
              text(line, "origin"), text(line, "version"), !text(line, "moved").equals("false"));
      visitor.member(header, new Member(name, content, source));
    }
    if (json.nextToken() != null) {
      throw new IOException("it has more members than it says");
    }
    return header;
  }

  private static Header header(Map<String, String> line) throws IOException {
    return new Header(
        new Terms(
            text(line, "output"),
            Join.Mode.valueOf(text(line, "way").toUpperCase(Locale.ROOT)),
            Codec.valueOf(text(line, "codec").toUpperCase(Locale.ROOT)),
            (int) number(line, "up", Short.MAX_VALUE)),
        number(line, "size", Long.MAX_VALUE),
        new Checksum(Algorithm.CRC32C, HexFormat.of().toHexDigits(crc(line, "crc32c"))),
        (int) number(line, "members", MAX_MEMBERS));
  }

  private static Map<String, String> fields(JsonParser json) throws IOException {
    if (json.nextToken() != JsonToken.START_OBJECT) {
      throw new IOException("a line is missing, or is no JSON object");
    }
    Map<String, String> fields = new HashMap<>();
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      fields.put(field, json.getText());
      json.skipChildren();
      if (fields.size() > MAX_FIELDS) {
        throw new IOException("a line has too many fields");
      }
    }
    return fields;
  }

  private static String text(Map<String, String> line, String field) throws IOException {
    String text = line.get(field);
    if (text == null) {
      throw new IOException("\"" + field + "\" is missing");
    }
    return text;
  }

  private static long number(Map<String, String> line, String field, long most) throws IOException {
    long number = Long.parseLong(text(line, field));
    if (number < 0 || number > most) {
      throw new IOException("\"" + field + "\" is out of range");
    }
    return number;
  }

  private static int crc(Map<String, String> line, String field) throws IOException {
    return HexFormat.fromHexDigits(text(line, field));
  }

  private static StoreException damaged(Item record, String how) {
    return StoreException.invalid(
        record.uri(),
        "is not a whole merge record ("
            + how
            + "), so what is already merged cannot be told. Restore it, or move it away together with its merged file.");
  }
}
