package dev.barge.store.hadoop.har;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.fuzz.Parser;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Names;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** An archive's index, in which nothing may lead outside the archive or its part. */
public final class IndexParsers {
  private static final String ARCHIVE = "a.har/";
  private static final Entry PART = Entry.file(ARCHIVE + "part-0", 100, 0, "1", null);

  private IndexParsers() {}

  public static List<Parser> all() {
    return List.of(
        Parser.ofText(
            "HAR index 3",
            text -> read(3, text),
            """
            %2F dir 1+493+me+us 0 0 d f
            %2Fd dir 1+493+me+us 0 0 a+b
            %2Fd%2Fa+b file part-0 0 60 1+420+me+us
            %2Ff file part-0 60 40 1+420+me+us
            """),
        Parser.ofText(
            "HAR index 1", text -> read(1, text), "/ dir none 0 0 f\n/f file part-0 0 100\n"));
  }

  private static void read(int format, String text) throws IOException {
    IndexParser parser = new IndexParser(ARCHIVE, format, PART, Map.of("part-0", PART));
    Index index;
    try {
      text.lines().forEach(parser::add);
      index = parser.finish();
    } catch (IllegalArgumentException refusal) {
      throw new IOException(refusal);
    }
    walk(index, ARCHIVE);
  }

  private static void walk(Index index, String directory) throws IOException {
    Listing listing = index.children(directory);
    for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
      for (Entry entry : page) {
        assertThat(Names.parent(entry.path())).isEqualTo(directory);
        assertThat(Names.withoutSlash(Names.last(entry.path()))).isNotIn("", ".", "..");
        Index.Member member = index.member(entry.path());
        if (member != null) {
          assertThat(member.offset()).isBetween(0L, PART.size() - member.length());
        } else if (entry.isDirectory()) {
          walk(index, entry.path());
        }
      }
    }
  }
}
