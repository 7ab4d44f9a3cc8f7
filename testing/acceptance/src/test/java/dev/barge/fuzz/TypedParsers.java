package dev.barge.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.run.Bandwidth;
import dev.barge.core.select.Filter;
import dev.barge.core.select.ListFile;
import dev.barge.core.text.Lines;
import dev.barge.core.text.Sizes;
import dev.barge.store.Location;
import dev.barge.store.Secrets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What users type in options and lists. */
final class TypedParsers {
  private static final String SOURCE = "s3://bucket/top";

  private TypedParsers() {}

  static List<Parser> all() {
    return List.of(
        Parser.ofText("size", TypedParsers::size, "4096", "1.5GiB", "10 MB", "8191P"),
        Parser.ofText(
            "age",
            text -> Filter.builder().maxAge(text).build(),
            "1w 2d 1.5h",
            "2025-03-31",
            "2025-03-31T18:00+02:00"),
        Parser.ofText(
            "bandwidth",
            text -> assertThat(Bandwidth.parse(text).bytesPerSecond(Instant.EPOCH)).isNotNegative(),
            "100Mbit/s",
            "08:00,10MiB 20:00,off Sat-00:00,1G"),
        Parser.ofText(
            "location",
            TypedParsers::location,
            "s3a://ID:se%2Fcret@bucket/a b",
            "https://host:8/a?sig=1#b",
            "hdfs:/a"),
        Parser.ofText("lines", TypedParsers::lines, "a\r\nb\rc\n\n\r\nd"),
        new Parser(
            "list of names",
            bytes -> Filter.builder().filesFrom(list(bytes), SOURCE).build(),
            List.of(("\uFEFF./a\r\nb/c/\n" + SOURCE + "/d\n/top/e").getBytes(UTF_8))),
        new Parser(
            "list of names that end in NUL",
            bytes -> Filter.builder().filesFrom0(list(bytes), SOURCE).build(),
            List.of("./a\nb\0c/d\0\n".getBytes(UTF_8))),
        new Parser(
            "file of globs",
            bytes -> Filter.builder().excludeFrom(list(bytes)).build(),
            List.of("# note\n*.tmp\r\n/a/{b,c}\\ \n[!x-z]?/\nplain".getBytes(UTF_8))));
  }

  private static ListFile list(byte[] bytes) {
    return ListFile.of("list", new ByteArrayInputStream(bytes));
  }

  private static void size(String text) throws IOException {
    long bytes = Sizes.parse("--size", text);
    assertThat(Sizes.tryParse(Long.toString(bytes))).hasValue(bytes);
  }

  /** A path is never decoded, so it is the end of what was typed. */
  private static void location(String text) {
    Location location = Location.parse(text, new Secrets());
    if (!location.scheme().startsWith("http")) {
      assertThat(text).endsWith(location.path());
    }
  }

  private static void lines(String text) throws IOException {
    Lines lines = Lines.of(new StringReader(text), text.length());
    List<String> read = new ArrayList<>();
    for (String line = lines.next(); line != null; line = lines.next()) {
      read.add(line);
    }
    assertThat(read).isEqualTo(text.lines().toList());
  }
}
