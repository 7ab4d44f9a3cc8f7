package dev.barge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.cli.console.Console;
import dev.barge.store.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the manual's links alive, and its options in step with {@code --help}. */
class ManualTest {
  private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
  private static final String OPTION = "(?<![\\w-])(--[a-z][a-z0-9-]*)";

  @Test
  void everyRelativeLinkResolves() throws IOException {
    List<String> dead = new ArrayList<>(deadLinks(ROOT.resolve("CHANGELOG.md")));
    for (Path page : pages()) {
      dead.addAll(deadLinks(page));
    }
    assertThat(dead).isEmpty();
  }

  @Test
  void aMissingPageOrHeadingIsADeadLink(@TempDir Path dir) throws IOException {
    Path page =
        Files.writeString(
            dir.resolve("a.md"),
            """
            ## Barge's `--own`, here
            [alive](a.md#barges---own-here) [no page](b.md) [no
            heading](#comment) [outside](https://example.com/c.md) `[code](d.md)`
            ```
            # comment
            ```
            """);
    assertThat(deadLinks(page)).containsExactly(page + ": b.md", page + ": #comment");
  }

  @Test
  void everyOptionIsInTheManual() throws IOException {
    Set<String> named = new HashSet<>();
    for (Path page : pages()) {
      // That page has other tools' options, which may be spelt like Barge's.
      if (!page.endsWith("migrating.md")) {
        named.addAll(captures(OPTION, Files.readString(page)));
      }
    }
    List<String> options = new ArrayList<>(captures(OPTION, help()));
    for (String command : captures("(?m)^  ([a-z]+)  +[A-Z]", help())) {
      options.addAll(captures(OPTION, help(command)));
    }

    assertThat(options).contains("--version", "--max-delete", "--abandon");
    assertThat(options).filteredOn(option -> !named.contains(option)).isEmpty();
  }

  @Test
  void helpShowsAPercentageAsItIsTyped() {
    assertThat(help("verify")).contains("1%,");
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
          .filter(path -> path.toString().endsWith(".md"))
          .toList();
    }
  }

  private static List<String> deadLinks(Path page) throws IOException {
    List<String> dead = new ArrayList<>();
    String text = withoutCodeBlocks(page).replaceAll("`[^`]*`", "");
    for (String link : captures("]\\((?!\\w+:)([^)]+)\\)", text)) {
      String[] parts = link.split("#", 2);
      Path file = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      if (!Files.exists(file) || (parts.length == 2 && !anchors(file).contains(parts[1]))) {
        dead.add(page + ": " + link);
      }
    }
    return dead;
  }

  /** As GitHub makes them from headings. */
  private static List<String> anchors(Path page) throws IOException {
    return captures("(?m)^#+ (.+)$", withoutCodeBlocks(page)).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String withoutCodeBlocks(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?ms)^```.*?^```", "");
  }

  private static List<String> captures(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String help(String... command) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Secrets secrets = new Secrets();
    new Cli(new Console(output, output, false, secrets), Map.of(), secrets)
        .run(Stream.concat(Stream.of(command), Stream.of("--help")).toArray(String[]::new));
    return output.toString(UTF_8);
  }
}
