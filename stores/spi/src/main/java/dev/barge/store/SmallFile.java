package dev.barge.store;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a local file of keys, certificates or settings whole. No error quotes its content. */
public final class SmallFile {
  /** The reason to give for any file that is not UTF-8. */
  public static final String NOT_UTF8 =
      "is not UTF-8 text. Save it as UTF-8, not as UTF-16 (\"Unicode\") or a code page.";

  private static final int MAX_MEBIBYTES = 4;

  private SmallFile() {}

  /** {@code what} is as in "the private key". */
  public static byte[] bytes(String file, String what) throws StoreException {
    byte[] bytes;
    // Unwrapped, some releases of Java ask for the position, which a pipe does not have.
    try (InputStream in = new DataInputStream(Files.newInputStream(Path.of(file)))) {
      bytes = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
    } catch (IOException | InvalidPathException e) {
      throw StoreException.invalid(
          file, "cannot be read as " + what + " (" + why(e) + "). Check the path.", e);
    }
    if (bytes.length > MAX_MEBIBYTES << 20) {
      throw StoreException.invalid(
          file, "is over " + MAX_MEBIBYTES + " MiB, too large to be " + what + ". Check the path.");
    }
    return bytes;
  }

  /** UTF-8, less the byte-order marks of editors on Windows, of which joined files have several. */
  public static String text(String file, String what) throws StoreException {
    String text;
    try {
      text =
          StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(file, what))).toString();
    } catch (CharacterCodingException e) {
      throw StoreException.invalid(file, NOT_UTF8);
    }
    if (text.indexOf('\0') >= 0) {
      throw StoreException.invalid(file, NOT_UTF8);
    }
    return text.replace("\uFEFF", "");
  }

  private static String why(Exception error) {
    if (error instanceof NoSuchFileException) {
      return "no such file";
    }
    return error instanceof AccessDeniedException
        ? "permission denied"
        : StoreException.summary(error);
  }
}
