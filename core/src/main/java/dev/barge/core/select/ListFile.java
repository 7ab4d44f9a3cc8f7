package dev.barge.core.select;

import dev.barge.core.text.Lines;
import dev.barge.store.HeapBudget;
import dev.barge.store.SmallFile;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** UTF-8 text that holds names or patterns. It is read once, when given to a builder. */
public final class ListFile {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /** HDFS allows a path 8,000. */
  private static final int MAX_ENTRY_CHARACTERS = 65_536;

  private final String name;
  private final Opener opener;

  private interface Opener {
    InputStream open() throws IOException;
  }

  /** Takes one entry. A refusal is reported with the entry's place in the file. */
  public interface Reader {
    void accept(String entry) throws StoreException;
  }

  private ListFile(String name, Opener opener) {
    this.name = name;
    this.opener = opener;
  }

  /** A local file. */
  public static ListFile of(Path file) {
    return new ListFile(file.toString(), () -> Files.newInputStream(file));
  }

  /** A stream, which is closed once read. The name appears in errors and manifests. */
  public static ListFile of(String name, InputStream content) {
    return new ListFile(name, () -> content);
  }

  String name() {
    return name;
  }

  /** Every line that is not blank, without the blanks around it. */
  public List<String> strippedLines() throws StoreException {
    List<String> lines = new ArrayList<>();
    readLines(line -> lines.add(line.strip()));
    return lines;
  }

  /** Reads every line that is not blank. */
  public void readLines(Reader reader) throws StoreException {
    read(
        text -> Lines.of(text, MAX_ENTRY_CHARACTERS),
        "line",
        line -> {
          if (line.indexOf('\0') >= 0) {
            throw StoreException.invalid(
                "",
                "has a NUL character. Save the file as UTF-8, not UTF-16; or, for names that"
                    + " end in NUL, use --files-from0.");
          }
          if (!line.isBlank()) {
            reader.accept(line);
          }
        });
  }

  /** Reads every entry that is not empty, where entries end in NUL. */
  void readNulSeparated(Reader reader) throws StoreException {
    read(
        text -> Lines.endingInNul(text, MAX_ENTRY_CHARACTERS),
        "name",
        entry -> {
          if (!entry.isEmpty()) {
            reader.accept(entry);
          }
        });
  }

  private void read(Function<InputStreamReader, Lines> cutting, String unit, Reader reader)
      throws StoreException {
    long number = 1;
    try (InputStreamReader text =
        new InputStreamReader(opener.open(), StandardCharsets.UTF_8.newDecoder())) {
      Lines entries = cutting.apply(text);
      HeapBudget budget = new HeapBudget();
      for (String entry = entries.next(); entry != null; number++, entry = entries.next()) {
        // Blank entries count too, so that no input is without end.
        if (!budget.take(entry)) {
          throw StoreException.invalid(name, HeapBudget.EXCEEDED);
        }
        accept(entry, reader, unit, number);
      }
    } catch (Lines.TooLong e) {
      throw StoreException.invalid(
          name + ", " + unit + " " + number,
          "is longer than "
              + MAX_ENTRY_CHARACTERS
              + " characters. Check that this is the right file, and that names that end in NUL go"
              + " to --files-from0, and lines to --files-from.");
    } catch (StoreException e) {
      throw e;
    } catch (IOException e) {
      throw StoreException.invalid(name, explain(e));
    }
  }

  private void accept(String entry, Reader reader, String unit, long number) throws StoreException {
    try {
      // Files that were joined have a mark at the start of each.
      reader.accept(entry.startsWith(BYTE_ORDER_MARK) ? entry.substring(1) : entry);
    } catch (StoreException e) {
      throw StoreException.invalid(
          name + ", " + unit + " " + number, (e.subject() + " " + e.reason()).strip());
    }
  }

  private static String explain(IOException error) {
    if (error instanceof CharacterCodingException) {
      return SmallFile.NOT_UTF8;
    }
    if (error instanceof NoSuchFileException) {
      return "no such file. Check the path.";
    }
    return error instanceof AccessDeniedException
        ? "cannot be read. Check its permissions."
        : "cannot be read: " + StoreException.summary(error) + ". Name a text file.";
  }
}
