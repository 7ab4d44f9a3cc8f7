package dev.barge.core.format;

import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A compression, which readers know by a file's suffix. */
public enum Codec {
  NONE("", ""),
  GZIP(".gz", ".gzip"),
  ZSTD(".zst", ".zstd"),
  SNAPPY(".snappy", ".snappy"),
  LZ4(".lz4", ".lz4"),
  BZIP2(".bz2", ".bzip2"),
  /** In the framing of lzop. */
  LZO(".lzo", ".lzop"),
  /** Hadoop's default. */
  DEFLATE(".deflate", ".deflate");

  private final String suffix;
  private final String otherSuffix;

  Codec(String suffix, String otherSuffix) {
    this.suffix = suffix;
    this.otherSuffix = otherSuffix;
  }

  /** Null for {@code keep}. */
  public static @Nullable Codec parse(String text) throws StoreException {
    for (Codec codec : values()) {
      if (codec.label().equalsIgnoreCase(text)) {
        return codec;
      }
    }
    if (text.equalsIgnoreCase("keep")) {
      return null;
    }
    throw StoreException.mustBe(
        "--codec", "gzip, zstd, snappy, lz4, bzip2, lzo, deflate, none or keep", text);
  }

  /** The codec that a file's name claims. */
  public static Codec of(String name) {
    for (Codec codec : values()) {
      if (codec != NONE && (name.endsWith(codec.suffix) || name.endsWith(codec.otherSuffix))) {
        return codec;
      }
    }
    return NONE;
  }

  /** A name without its codec's suffix. */
  public static String stem(String name) {
    return of(name) == NONE ? name : name.substring(0, name.lastIndexOf('.'));
  }

  /** Every name that a file with the same stem can have. */
  public static Set<String> variants(String name) {
    String stem = stem(name);
    Set<String> names = new LinkedHashSet<>();
    for (Codec codec : values()) {
      names.add(stem + codec.suffix);
      names.add(stem + codec.otherSuffix);
    }
    return names;
  }

  /** What a file is called once it has this codec. */
  public String rename(String name) {
    return stem(name) + suffix;
  }

  public String suffix() {
    return suffix;
  }

  /** As users write it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether every reader takes files that were joined byte for byte as one. */
  public boolean concatenates() {
    return this == GZIP || this == ZSTD;
  }

  /** Closing the result leaves {@code out} open. See {@link Formats#encode}. */
  public OutputStream encode(OutputStream out, long aboutBytes, Executor cores) throws IOException {
    OutputStream staysOpen =
        new OutputStream() {
          @Override
          public void write(int value) throws IOException {
            out.write(value);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
          }
        };
    return this == NONE ? staysOpen : Formats.get().encode(this, staysOpen, aboutBytes, cores);
  }

  /** About the most memory that {@link #encode} takes. */
  public long bytesToEncode(long aboutBytes) {
    return this == NONE ? 0 : Formats.get().bytesToEncode(this, aboutBytes);
  }

  /** About the most memory that {@link #decode} takes. */
  public long bytesToDecode() {
    return switch (this) {
      case NONE -> 256 << 10;
      case BZIP2 -> 5 << 20;
      default -> 1 << 20;
    };
  }

  /** The content of a file. Reading it fails, naming the URI, unless the file is whole. */
  public InputStream decode(InputStream in, long size, String uri) {
    return this == NONE || size == 0 ? in : new Decoded(this, in, uri);
  }
}
